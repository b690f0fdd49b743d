#include "batch/store/merge.hpp"

#include <filesystem>
#include <set>
#include <unordered_map>

#include "batch/plan/axes.hpp"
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
    const auto [place, added] = runs_.try_emplace(key_of(record), Seen{record.outcome(), &file});
    if (place->second.outcome != record.outcome()) {
      refuse("{} and {} conflict: their runs of {} differ", *place->second.file, file,
             record.describe());
    }
    return added;
  }
  bool has(const Record& record) { return runs_.contains(key_of(record)); }
  [[nodiscard]] std::size_t size() const { return runs_.size(); }

 private:
  struct Key {
    std::int64_t seed;
    std::int32_t names;
    std::int32_t frame;
    bool operator==(const Key&) const = default;
  };
  struct Hash {
    std::size_t operator()(const Key& key) const {
      return combine(combine(key.seed, key.names), key.frame);
    }
  };
  struct Seen {
    std::uint64_t outcome;
    const std::string* file;
  };

  Key key_of(const Record& record) {
    const auto names = names_.try_emplace(
        record.variant + '\n' + record.puzzle + '\n' + record.rules, names_.size());
    return {record.seed, names.first->second, record.frame};
  }

  std::unordered_map<std::string, std::int32_t> names_;
  std::unordered_map<Key, Seen, Hash> runs_;
};

void find_gaps(const Catalog& catalog, Census& census, const std::string& output,
               MergeOutcome& outcome) {
  std::set<std::string> plans;
  for (const Launch& launch : catalog.launches) {
    if (launch.plan.empty() || !plans.insert(launch.plan).second) continue;
    const Axes axes = at_place("a stored plan", [&] { return Axes::from_json(launch.plan); });
    for (std::uint64_t index = 0; index < axes.size(); ++index) {
      const Axes::Point point = axes.point(index);
      const Record wanted = axes.key(point);
      if (!axes.holds(point) || census.has(wanted)) continue;
      census.admit(wanted, output);  // so that plans which overlap name it once
      if (++outcome.missing <= gaps_to_name) outcome.gaps.push_back(wanted.describe());
    }
  }
}

}  // namespace

MergeOutcome merge_files(const std::vector<std::string>& inputs, const std::string& output) {
  Catalog catalog;
  Census census;
  std::vector<std::vector<bool>> wanted(inputs.size());
  const auto survey = [&](const std::string& path, std::vector<bool>& fresh) {
    StoreReader reader(path);
    at_place(path, [&] { catalog.absorb(reader.catalog()); });
    while (const Record* record = reader.next()) fresh.push_back(census.admit(*record, path));
  };
  std::vector<bool> already_there;
  if (std::error_code unreachable; std::filesystem::exists(output, unreachable))
    survey(output, already_there);
  for (std::size_t i = 0; i < inputs.size(); ++i) survey(inputs[i], wanted[i]);

  std::size_t rows = 0;
  StoreWriter writer(output, catalog, [&](const Record&) { ++rows; });
  if (rows != already_there.size()) refuse("{}: it changed during the merge; try again", output);
  MergeOutcome outcome;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    StoreReader reader(inputs[i]);
    for (const bool fresh : wanted[i]) {
      const Record* record = reader.next_unscored();
      if (record == nullptr) refuse("{}: it changed during the merge; try again", inputs[i]);
      if (fresh) writer.add(*record);
      ++(fresh ? outcome.added : outcome.duplicates);
    }
  }
  writer.finish(false);
  outcome.total = census.size();
  find_gaps(catalog, census, output, outcome);
  return outcome;
}

}  // namespace e2lab
