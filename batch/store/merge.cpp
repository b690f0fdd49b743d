#include "batch/store/merge.hpp"

#include <algorithm>
#include <filesystem>
#include <unordered_map>

#include "batch/record/gaps.hpp"
#include "batch/store/reader.hpp"
#include "batch/store/writer.hpp"
#include "src/util/error.hpp"

namespace e2lab {
namespace {

constexpr std::size_t gaps_to_name = 20;

/// The runs met so far, by their place in a file.
class Census {
 public:
  /// False for a duplicate. Refuses a conflict. `file` must outlive the census.
  bool admit(const Record& record, const std::string& file) {
    const Seen seen{record.run_id, record.outcome(), &file};
    const auto [place, added] = runs_.try_emplace(record.place(), seen);
    if (const Seen& first = place->second; first.outcome != seen.outcome) {
      refuse("{} and {} conflict: their runs of {} {}", *first.file, file, record.describe(),
             first.run_id == seen.run_id ? "differ" : "began from different frames or boards");
    }
    return added;
  }
  [[nodiscard]] std::vector<std::uint64_t> places() const {
    std::vector<std::uint64_t> all;
    all.reserve(runs_.size());
    for (const auto& run : runs_) all.push_back(run.first);
    return all;
  }
  [[nodiscard]] std::size_t size() const { return runs_.size(); }

 private:
  struct Seen {
    std::int64_t run_id;
    std::uint64_t outcome;
    const std::string* file;
  };

  std::unordered_map<std::uint64_t, Seen> runs_;
};

/// The catalogs met so far, as one.
class JoinedCatalog {
 public:
  /// A refusal names both of the files that are at odds.
  void add(const StoreReader& reader) {
    try {
      joined_.absorb(reader.catalog());
    } catch (const InputError&) {
      for (auto& earlier : parts_)
        at_place(earlier.first, [&] { earlier.second.absorb(reader.catalog(), reader.path()); });
      throw;
    }
    parts_.emplace_back(reader.path(), reader.catalog());
  }
  [[nodiscard]] const Catalog& catalog() const { return joined_; }

 private:
  Catalog joined_;
  std::vector<std::pair<std::string, Catalog>> parts_;
};

}  // namespace

std::uint64_t copy_rows(const std::string& input, std::uint64_t first_row,
                        const std::string& output, const StoreOptions& options) {
  if (std::error_code unreachable; std::filesystem::exists(output, unreachable))
    refuse("{}: it exists; choose another name", output);
  StoreReader reader(input, options);
  reader.skip(first_row);
  StoreWriter writer(
      output, reader.catalog(), [](const Record&) {}, options);
  std::uint64_t copied = 0;
  for (; const Record* record = reader.next(); ++copied) writer.add(*record);
  writer.finish();
  return copied;
}

MergeOutcome merge_files(const std::vector<std::string>& inputs, const std::string& output,
                         const StoreOptions& options) {
  JoinedCatalog joined;
  Census census;
  std::vector<std::vector<bool>> wanted(inputs.size());
  const auto survey = [&](const std::string& path, std::vector<bool>& fresh) {
    StoreReader reader(path, options);
    joined.add(reader);
    while (const Record* record = reader.next()) fresh.push_back(census.admit(*record, path));
  };
  std::vector<bool> already_there;
  if (std::error_code unreachable; std::filesystem::exists(output, unreachable))
    survey(output, already_there);
  for (std::size_t i = 0; i < inputs.size(); ++i) survey(inputs[i], wanted[i]);

  std::size_t rows = 0;
  StoreWriter writer(
      output, joined.catalog(), [&](const Record&) { ++rows; }, options);
  if (rows != already_there.size()) refuse("{}: it changed during the merge; try again", output);
  MergeOutcome outcome;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    StoreReader reader(inputs[i]);
    for (const bool fresh : wanted[i]) {
      const Record* record = reader.next();
      if (record == nullptr) refuse("{}: it changed during the merge; try again", inputs[i]);
      if (fresh) writer.add(*record);
      ++(fresh ? outcome.added : outcome.duplicates);
    }
  }
  writer.finish();
  outcome.total = census.size();
  for_each_gap(joined.catalog(), census.places(), [&](const Record& gap) {
    if (++outcome.missing <= gaps_to_name) outcome.gaps.push_back(gap.describe());
  });
  return outcome;
}

}  // namespace e2lab
