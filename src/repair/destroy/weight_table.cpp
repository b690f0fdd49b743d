#include "src/repair/destroy/weight_table.hpp"

#include <cmath>
#include <map>
#include <mutex>

#include "kernels/roulette_data.hpp"
#include "kernels/urn.hpp"
#include "src/util/error.hpp"

namespace e2lab {
namespace {

constexpr std::size_t most_weights = std::size_t{1} << 21U;

bool lie_close(std::span<const float> weights) {
  const float least = std::ranges::max(weights) * 0x1p-14F;
  return std::ranges::all_of(weights, [&](float weight) { return weight == 0 || weight >= least; });
}

}  // namespace

std::vector<Parameter> with_weight(std::vector<Parameter> own, std::string_view fallback) {
  return with_formula(std::move(own), {.name = "weight",
                                       .about = "how likely a cell is to be drawn",
                                       .kind = Parameter::formula,
                                       .words = {"conflicts", "row", "column", "ring", "progress",
                                                 "age", "near", "stall"},
                                       .fallback_text = fallback});
}

WeightTable::WeightTable(const Choice& choice, Grid grid) : grid_(grid) {
  Formula formula(choice);
  int mixes = 1;
  const auto input = [&](bool used, int count) {
    return used ? Input{count, std::exchange(mixes, mixes * count)} : Input{};
  };
  conflicts = input(formula.uses("conflicts"), kernels::cell_classes);
  ages = input(formula.uses("age"), kernels::most_age + 1);
  nears = input(formula.uses("near"), kernels::most_near + 1);
  cells =
      input(formula.uses("row") || formula.uses("column") || formula.uses("ring"), grid.cells());
  keys_ = 1 + std::exchange(mixes, 1);
  stalls_ = input(formula.uses("stall"), progress_steps);
  steps_ = input(formula.uses("progress"), progress_steps);
  if (keys_ * mixes > most_weights) {
    check_some(formula);
    return;
  }

  weights_.resize(keys_ * mixes);
  goes_by_class_ = ages.stride + nears.stride + cells.stride + stalls_.stride == 0;
  for (int step = 0; step < steps_.count; ++step) {
    // A run cannot have stalled for longer than it has lasted.
    for (int stalled = 0; stalled < stalls_.count && (stalled <= step || steps_.count == 1);
         ++stalled) {
      float* weights = &weights_[row_number({step, stalled}) * keys_];
      for (std::uint32_t key = 1; key < keys_; ++key)
        weights[key] = weigh(formula, {step, stalled}, key);
      goes_by_class_ = goes_by_class_ && lie_close({weights, keys_});
    }
  }
}

float WeightTable::weigh(Formula& formula, Moment moment, std::uint32_t key) const {
  if (key == 0) return 0;
  const auto value_of = [&](Input input) {
    return input.stride == 0 ? 0 : static_cast<int>(key - 1) / input.stride % input.count;
  };
  const int cell = value_of(cells);
  const auto [row, column] = std::div(cell, grid_.width);
  const double weight =
      formula({1.0 * value_of(conflicts), 1.0 * row, 1.0 * column, 1.0 * grid_.ring_of(cell),
               moment.progress(), 1.0 * value_of(ages), 1.0 * value_of(nears), moment.stall()});
  if (weight < 0) formula.refuse_result(fmt::format("the negative weight {:.4g}", weight));
  if (std::isinf(weight)) formula.refuse_result("no finite number");
  // A float then holds any sum of them, and any share of one.
  return weight > 0 ? static_cast<float>(std::clamp(weight, 1e-30, 1e30)) : 0;
}

void WeightTable::check_some(Formula& formula) const {
  const std::array inputs = {conflicts, ages, nears, cells, steps_, stalls_};
  std::vector<Tried> tried;
  tried.reserve(inputs.size());
  for (const Input& input : inputs) {
    const int last = input.count - 1;
    tried.push_back({0, last, last > 0 ? std::vector{0, last / 2, last} : std::vector{0}});
  }
  for_some_mixes(tried, [&](std::span<const int> values) {
    std::uint32_t key = 1;
    for (int i = 0; i < 4; ++i) key += values[i] * inputs[i].stride;
    if (values[5] <= values[4] || steps_.count == 1) weigh(formula, {values[4], values[5]}, key);
  });
}

std::shared_ptr<const WeightTable> WeightTable::shared(const Choice& choice, Grid grid) {
  static std::mutex mutex;
  static std::map<std::string, std::shared_ptr<const WeightTable>> tables;
  const std::string key = fmt::format("{} {}x{}", choice.text(), grid.width, grid.height);
  const std::scoped_lock lock(mutex);
  if (const auto found = tables.find(key); found != tables.end()) return found->second;
  // A table can take megabytes, so only some of those that no run holds are kept.
  std::size_t idle = 0;
  std::erase_if(tables, [&](const auto& entry) {
    return entry.second.use_count() == 1 &&
           (idle += entry.second->weights_.size() + 64) > 2 * most_weights;
  });
  const auto table = std::make_shared<const WeightTable>(choice, grid);
  return tables[key] = table;
}

}  // namespace e2lab
