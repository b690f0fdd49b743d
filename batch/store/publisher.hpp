#pragma once

#include <functional>
#include <string>

#include "batch/record/catalog.hpp"
#include "batch/record/record.hpp"
#include "src/util/stop.hpp"

// A `.h5` is never changed in place. Runs are added to a draft copy, which then takes its place.

namespace e2lab {

/// What there is to add to a file.
struct Additions {
  /// The file that they belong to.
  std::int64_t file_id = 0;
  /// Gives the next run to add to a file that has that many rows, or returns false.
  std::function<bool(Record&, std::uint64_t rows)> next_run;
  /// Asked after the last run.
  std::function<Catalog()> catalog;
};

/// Puts a file with no runs in place. `path` has its links followed already.
void publish_empty(const std::string& path);

/// False if `stop` came first. Throws `HeldElsewhere` if another program is writing the file, or
/// did so meanwhile. Either way the file is as it was.
bool publish(const std::string& path, const Additions& additions, const Stop& stop);

}  // namespace e2lab
