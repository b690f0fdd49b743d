#pragma once

#include <functional>

#include "batch/store/results.hpp"
#include "src/formats/known_boards.hpp"

namespace e2lab {

/// runs, events, curves, best, rings, widths.
const std::vector<std::string>& export_tables();

struct ExportOptions {
  std::string table = "runs";
  bool csv = false;  ///< or else JSON
  int min_score = 0;
  /// Leaves out a run whose board shows the same edges as that of an earlier one.
  bool distinct = false;
  std::optional<KnownBoards> known;
};

/// Streams one of `export_tables`, a line at a time.
void export_table(Results& results, ExportOptions& options,
                  const std::function<void(const std::string&)>& print);

}  // namespace e2lab
