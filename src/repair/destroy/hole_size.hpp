#pragma once

#include <cmath>
#include <optional>

#include "src/repair/progress.hpp"
#include "src/repair/work_board.hpp"
#include "src/search/formula.hpp"
#include "src/util/error.hpp"

namespace e2lab {

/// An operator's `k`, which is a number or a formula.
class HoleSize {
 public:
  static Parameter parameter(int fallback) {
    Parameter k = cell_count("k", "the cells to lift", fallback);
    k.words = {"progress", "stall"};
    return k;
  }

  /// Refuses a formula that at some moment gives no size for a hole on that board.
  static void check(const Choice& choice, Grid grid) {
    HoleSize size(choice, grid);
    if (!size.formula_) return;
    const bool steps = size.formula_->uses("progress");
    const bool stalls = size.formula_->uses("stall");
    for (int step = steps ? 0 : progress_steps - 1; step < progress_steps; ++step) {
      for (int stalled = 0; stalled <= (stalls ? step : 0); ++stalled)
        size.set_moment({step, stalled});
    }
  }

  HoleSize(const Choice& choice, Grid grid) : cells_(choice.whole("k")), most_(grid.cells()) {
    if (choice.size_formula.empty()) return;
    formula_ = std::make_unique<Formula>(choice, "k");
    set_moment({});
  }

  void set_moment(Moment moment) {
    if (!formula_) return;
    const double size = std::round((*formula_)({moment.progress(), moment.stall()}));
    if (size < 1) formula_->refuse_result("a size below 1");
    if (size > most_) formula_->refuse_result(fmt::format("more than the board's {} cells", most_));
    cells_ = static_cast<int>(size);
  }
  [[nodiscard]] int cells() const { return cells_; }

 private:
  int cells_;
  int most_;
  std::unique_ptr<Formula> formula_;
};

}  // namespace e2lab
