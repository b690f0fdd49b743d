#pragma once

#include <memory>

#include "src/search/formula.hpp"

namespace e2lab {

/// A cell has 0 to 4 conflicts.
inline constexpr int conflict_counts = 5;

/// `own`, then `weight` and its constants.
std::vector<Parameter> with_weight(std::vector<Parameter> own, std::string_view fallback);

/// The value of an operator's `weight` for every input that it uses, on boards of one size.
class WeightTable {
 public:
  /// Refuses a formula that gives any of them a weight that is negative, infinite or no number.
  WeightTable(const Choice& choice, Grid grid);
  /// The same, shared by all runs.
  static std::shared_ptr<const WeightTable> shared(const Choice& choice, Grid grid);
  static void check(const Choice& choice, Grid grid) { shared(choice, grid); }

  /// From 0 to 1: only their ratios within a step matter.
  [[nodiscard]] double at(int step, int cell, int conflicts) const {
    return of_cell(step, cell)[follows_conflicts() ? conflicts : 0];
  }
  /// With any count of conflicts.
  [[nodiscard]] double least(int step, int cell) const {
    return std::ranges::min(of_cell(step, cell));
  }
  [[nodiscard]] bool follows_progress() const { return steps_ > 1; }
  [[nodiscard]] bool follows_place() const { return cells_ > 1; }
  [[nodiscard]] bool follows_conflicts() const { return counts_ > 1; }

 private:
  [[nodiscard]] std::span<const double> of_cell(int step, int cell) const {
    const std::size_t place =
        (follows_progress() ? step : 0) * cells_ + (follows_place() ? cell : 0);
    return std::span(weights_).subspan(place * counts_, counts_);
  }

  // Each is 1 for an input that the formula does not use.
  int steps_;
  int cells_;
  int counts_;
  std::vector<double> weights_;
};

}  // namespace e2lab
