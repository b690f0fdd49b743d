#pragma once

#include <set>

#include "batch/cli/flags.hpp"
#include "batch/record/catalog.hpp"
#include "batch/record/record.hpp"

namespace e2lab {

/// `--variants` and `--seeds`, for a command that reads stored runs.
class RunFilterFlags {
 public:
  void declare(Flags& flags);
  /// Refuses a name that is none of the `stored` variants'.
  [[nodiscard]] std::function<bool(const Record&)> filter(
      const std::vector<VariantEntry>& stored) const;

 private:
  std::string variants_;
  std::string seeds_;
};

}  // namespace e2lab
