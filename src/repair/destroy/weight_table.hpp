#pragma once

#include <memory>

#include "src/repair/progress.hpp"
#include "src/search/formula.hpp"

namespace e2lab {

/// `own`, then `weight` and its constants.
std::vector<Parameter> with_weight(std::vector<Parameter> own, std::string_view fallback);

/// The values of an operator's `weight`, on boards of one size.
///
/// A **key** stands for what the formula asks about a cell: 1, plus each such input times its
/// stride. Key 0 has no weight. There is a row of keys for each moment that the formula tells
/// apart.
class WeightTable {
 public:
  /// An input that has the values 0 to `count` - 1. If it is not used, it has 0 alone and no
  /// stride.
  struct Input {
    int count = 1;
    int stride = 0;
  };

  /// Refuses a formula that gives a weight that is negative, infinite or no number.
  WeightTable(const Choice& choice, Grid grid);
  /// The same, shared by all runs.
  static std::shared_ptr<const WeightTable> shared(const Choice& choice, Grid grid);
  static void check(const Choice& choice, Grid grid) { shared(choice, grid); }

  /// Whether it holds every row. If the inputs have too many mixes, it holds none, and has checked
  /// only some.
  [[nodiscard]] bool is_whole() const { return !weights_.empty(); }
  [[nodiscard]] int row_number(Moment moment) const {
    return moment.step * steps_.stride + moment.stalled * stalls_.stride;
  }
  [[nodiscard]] const float* row(Moment moment) const {
    return &weights_[row_number(moment) * keys_];
  }
  /// Works one out, with the caller's own copy of the formula, or refuses it.
  float weigh(Formula& formula, Moment moment, std::uint32_t key) const;

  /// Whether a cell's conflicts and the step alone give its weight, and the weights lie so close
  /// that whole numbers can stand for them.
  [[nodiscard]] bool goes_by_class() const { return goes_by_class_; }

  Input conflicts;
  Input ages;
  Input nears;
  Input cells;

 private:
  /// Tries every value of each input against the ends and the middle of the others.
  void check_some(Formula& formula) const;

  Grid grid_;
  Input steps_;
  Input stalls_;
  std::size_t keys_ = 0;
  bool goes_by_class_ = false;
  std::vector<float> weights_;
};

}  // namespace e2lab
