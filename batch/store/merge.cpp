#include "batch/store/merge.hpp"

#include <filesystem>

#include "batch/record/gaps.hpp"
#include "batch/store/writer.hpp"

namespace e2lab {

MergeOutcome merge_files(std::vector<std::string> inputs, const std::string& output,
                         const MergeOptions& options) {
  constexpr std::size_t gaps_to_name = 20;
  std::error_code unreachable;
  const bool extends = std::filesystem::exists(output, unreachable);
  if (options.first_row > 0 && inputs.size() > 1) refuse("--from-row takes one file");
  if (extends && (options.first_row || options.conflicts != Results::Conflicts::refused))
    refuse("{}: it exists; choose another name", output);
  if (extends) inputs.insert(inputs.begin(), output);
  Results results(inputs, options.store, options.conflicts, extends);
  if (options.first_row > 0) results.skip(*options.first_row);

  std::vector<std::uint64_t> stored;
  const Record* record = results.next();
  for (; extends && record != nullptr && results.place().file == 0; record = results.next())
    stored.push_back(record->identity());
  MergeOutcome outcome;
  StoreWriter writer(
      output, results.catalog(), [&](const Record&) { ++outcome.total; }, options.store);
  if (outcome.total != stored.size()) refuse("{}: it changed during the merge; try again", output);
  for (; record != nullptr; record = results.next(), ++outcome.added) {
    writer.add(*record);
    stored.push_back(record->identity());
  }
  writer.finish();
  outcome.total += outcome.added;
  outcome.duplicates = results.duplicates();
  if (options.first_row) return outcome;
  for_each_planned(results.catalog(), std::move(stored), [&](const Record& run, bool is_stored) {
    if (!is_stored && ++outcome.missing <= gaps_to_name) outcome.gaps.push_back(run.describe());
  });
  return outcome;
}

}  // namespace e2lab
