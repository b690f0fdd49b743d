#include "batch/run/replay.hpp"

#include "batch/run/flow.hpp"
#include "src/util/error.hpp"

namespace e2lab {

void replay_rows(StoreReader& reader,
                 const std::function<bool(std::uint64_t row, const Record&)>& chosen,
                 const Machine& machine,
                 const std::function<void(const Record& stored, const Record& again)>& compared) {
  for (const Launch& launch : reader.catalog().launches) {
    if (launch.engine_signature == engine_signature) continue;
    refuse(
        "the runs are of e2lab {} (engine signature {}), where a seed gives other boards; replay "
        "them with that version",
        launch.version, launch.engine_signature);
  }
  std::map<std::string, Recipe> recipes;
  for (const VariantEntry& variant : reader.catalog().variants)
    recipes.emplace(variant.name, Recipe(variant.recipe));
  std::uint64_t row = 0;
  const auto next = [&]() -> std::optional<Job> {
    while (const Record* record = reader.next()) {
      if (!chosen(row++, *record)) continue;
      return Job{*record, &reader.puzzle(record->puzzle), &recipes.at(record->variant),
                 reader.variant(record->variant).budget(), true};
    }
    return std::nullopt;
  };
  run_flow(machine, next,
           [&](const Job& job, const Record& again) { compared(job.record, again); });
}

}  // namespace e2lab
