#include "src/repair/destroy/weight_table.hpp"

#include <cmath>
#include <map>
#include <mutex>

#include "src/repair/progress.hpp"
#include "src/util/error.hpp"

namespace e2lab {

std::vector<Parameter> with_weight(std::vector<Parameter> own, std::string_view fallback) {
  return with_formula(std::move(own), {.name = "weight",
                                       .about = "how likely a cell is to be drawn",
                                       .kind = Parameter::formula,
                                       .words = {"conflicts", "row", "column", "ring", "progress"},
                                       .fallback_text = fallback});
}

WeightTable::WeightTable(const Choice& choice, Grid grid) {
  Formula weight(choice);
  steps_ = weight.uses("progress") ? progress_steps : 1;
  cells_ = weight.uses("row") || weight.uses("column") || weight.uses("ring") ? grid.cells() : 1;
  counts_ = weight.uses("conflicts") ? conflict_counts : 1;
  for (int step = 0; step < steps_; ++step) {
    for (int cell = 0; cell < cells_; ++cell) {
      const auto [row, column] = std::div(cell, grid.width);
      for (int count = 0; count < counts_; ++count) {
        const double value = weights_.emplace_back(weight(
            {1.0 * count, 1.0 * row, 1.0 * column, 1.0 * grid.ring_of(cell), progress_at(step)}));
        if (value < 0) weight.refuse_result(fmt::format("the negative weight {:.4g}", value));
        if (std::isinf(value)) weight.refuse_result("no finite number");
      }
    }
    const std::span own = std::span(weights_).last(static_cast<std::size_t>(cells_) * counts_);
    const double most = std::ranges::max(own);
    for (double& value : own) value = value > 0 ? std::max(value / most, 1e-300) : 0;
  }
}

std::shared_ptr<const WeightTable> WeightTable::shared(const Choice& choice, Grid grid) {
  constexpr std::size_t most_idle_weights = std::size_t{1} << 21U;
  static std::mutex mutex;
  static std::map<std::string, std::shared_ptr<const WeightTable>> tables;
  const std::string key = fmt::format("{} {}x{}", choice.text(), grid.width, grid.height);
  const std::scoped_lock lock(mutex);
  if (const auto found = tables.find(key); found != tables.end()) return found->second;
  // A table can take megabytes, so only some of those that no run holds are kept.
  std::size_t idle = 0;
  std::erase_if(tables, [&](const auto& entry) {
    return entry.second.use_count() == 1 &&
           (idle += entry.second->weights_.size()) > most_idle_weights;
  });
  const auto table = std::make_shared<const WeightTable>(choice, grid);
  return tables[key] = table;
}

}  // namespace e2lab
