#pragma once

#include <string>
#include <vector>

#include "batch/store/held_file.hpp"

namespace e2lab {

struct MergeOutcome {
  std::uint64_t added = 0;
  std::uint64_t duplicates = 0;
  std::uint64_t total = 0;
  std::uint64_t missing = 0;      ///< runs that an input's plan has, and no input
  std::vector<std::string> gaps;  ///< the first few of them
};

/// Adds the runs of `inputs` to `output`, which may exist. Nothing is written if two runs of one
/// key differ, or if the catalogs are at odds.
MergeOutcome merge_files(const std::vector<std::string>& inputs, const std::string& output,
                         const StoreOptions& options = {});

/// Adds the runs of `input` from that row on to a new file. Returns how many there were.
std::uint64_t copy_rows(const std::string& input, std::uint64_t first_row,
                        const std::string& output, const StoreOptions& options);

}  // namespace e2lab
