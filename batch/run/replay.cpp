#include "batch/run/replay.hpp"

#include <mutex>

#include "batch/run/flow.hpp"
#include "src/util/error.hpp"

namespace e2lab {
namespace {

std::optional<Recipe> repeatable_recipe(const VariantEntry& variant) {
  try {
    const Recipe recipe(variant.recipe);
    if (recipe.revision() == variant.revision) return recipe;
  } catch (const InputError&) {
    return std::nullopt;  // it names an operator of a later release
  }
  return std::nullopt;
}

}  // namespace

void replay_rows(StoreReader& reader,
                 const std::function<bool(std::uint64_t row, const Record&)>& chosen,
                 const Machine& machine,
                 const std::function<void(const Record& stored, const Record* again)>& compared) {
  std::vector<std::optional<Recipe>> recipes;
  for (const VariantEntry& variant : reader.catalog().variants)
    recipes.push_back(repeatable_recipe(variant));
  std::mutex mutex;
  const auto tell = [&](const Record& stored, const Record* again) {
    const std::scoped_lock lock(mutex);
    compared(stored, again);
  };
  std::uint64_t row = 0;
  const auto next = [&]() -> std::optional<Job> {
    while (const Record* record = reader.next()) {
      if (!chosen(row++, *record)) continue;
      if (const std::optional<Recipe>& recipe = recipes[reader.variant_index(*record)])
        return Job{*record, &reader.puzzle(record->puzzle), &*recipe,
                   reader.variant(*record).budget(), true};
      tell(*record, nullptr);
    }
    return std::nullopt;
  };
  run_flow(machine, next, [&](const Job& job, const Record& again) { tell(job.record, &again); });
}

}  // namespace e2lab
