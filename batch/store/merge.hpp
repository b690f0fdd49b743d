#pragma once

#include "batch/store/results.hpp"

namespace e2lab {

struct MergeOutcome {
  std::uint64_t added = 0;
  std::uint64_t duplicates = 0;
  std::uint64_t total = 0;
  std::uint64_t missing = 0;      ///< runs that an input's plan has, and no input
  std::vector<std::string> gaps;  ///< the first few of them
};

struct MergeOptions {
  Results::Conflicts conflicts = Results::Conflicts::refused;
  /// Leaves out the earlier rows of a single input. No runs count as missing then.
  std::optional<std::uint64_t> first_row;
  StoreOptions store;
};

/// Adds the runs of `inputs` to `output`, which may exist if conflicts are refused and all rows are
/// taken. After a refusal nothing has been written.
MergeOutcome merge_files(std::vector<std::string> inputs, const std::string& output,
                         const MergeOptions& options = {});

}  // namespace e2lab
