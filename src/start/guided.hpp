#pragma once

#include "src/search/context.hpp"

namespace e2lab {

/// The guided beam over every cell that the given board, or the pins, leave empty; then the exact
/// finish. Width 0 fits the width to the run's seconds.
class GuidedStart {
 public:
  static const OperatorInfo& info();
  explicit GuidedStart(Choice choice) : choice_(std::move(choice)) {}
  [[nodiscard]] Opening open(Context& context) const;

  /// The most states that a beam from `start` can store in that much memory: if it stores its whole
  /// width, and if it keeps only a part.
  struct Capacity {
    std::size_t widest;
    std::size_t most_kept;
  };
  [[nodiscard]] Capacity capacity(const Puzzle& puzzle, const Board& start,
                                  std::size_t memory) const;

 private:
  [[nodiscard]] std::vector<int> order(Grid grid, const Board& start) const;

  Choice choice_;
};

}  // namespace e2lab
