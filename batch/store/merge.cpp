#include "batch/store/merge.hpp"

#include <algorithm>
#include <filesystem>
#include <set>
#include <unordered_map>

#include "batch/record/run_space.hpp"
#include "batch/store/reader.hpp"
#include "batch/store/writer.hpp"
#include "src/util/error.hpp"

namespace e2lab {
namespace {

constexpr std::size_t gaps_to_name = 20;

/// The runs met so far, by key.
class Census {
 public:
  /// False for a duplicate. Refuses a conflict. `file` must outlive the census.
  bool admit(const Record& record, const std::string& file) {
    const auto [place, added] = runs_.try_emplace(keys_.of(record), Seen{record.outcome(), &file});
    if (place->second.outcome != record.outcome()) {
      refuse("{} and {} conflict: their runs of {} differ", *place->second.file, file,
             record.describe());
    }
    return added;
  }
  bool has(const Record& record) { return runs_.contains(keys_.of(record)); }
  [[nodiscard]] std::size_t size() const { return runs_.size(); }

 private:
  struct Seen {
    std::uint64_t outcome;
    const std::string* file;
  };

  RunKeys keys_;
  std::unordered_map<RunKeys::Key, Seen, RunKeys::Hash> runs_;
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

void find_gaps(const Catalog& catalog, Census& census, const std::string& output,
               MergeOutcome& outcome) {
  std::map<std::string, int> latest;
  for (const VariantEntry& variant : catalog.variants)
    latest[variant.name] = std::max(latest[variant.name], variant.revision);
  std::set<std::string> plans;
  for (const Launch& launch : catalog.launches) {
    if (launch.plan.empty() || !plans.insert(launch.plan).second) continue;
    const RunSpace space =
        at_place("a stored plan", [&] { return RunSpace::from_json(launch.plan); });
    for (std::uint64_t index = 0; index < space.size(); ++index) {
      const RunSpace::Point point = space.point(index);
      const Record wanted = space.key(point);
      if (!space.holds(point) || wanted.revision < latest[wanted.variant] || census.has(wanted))
        continue;
      census.admit(wanted, output);  // so that plans which overlap name it once
      if (++outcome.missing <= gaps_to_name) outcome.gaps.push_back(wanted.describe());
    }
  }
}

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
  find_gaps(joined.catalog(), census, output, outcome);
  return outcome;
}

}  // namespace e2lab
