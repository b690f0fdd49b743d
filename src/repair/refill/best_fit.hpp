#pragma once

#include "src/repair/work_board.hpp"

// The three refills that give each cell in turn its best fit. They are modes of one kernel.

namespace e2lab {

template <kernels::RefillMode Mode>
struct BestFitRepair {
  static constexpr kernels::RefillMode lane_mode = Mode;
  static int refill(WorkBoard& board, Random& random, Hole& hole) {
    return board.context().kernels.refill(board.planes(), hole, Mode,
                                          Mode == kernels::RefillMode::jitter ? random.bits() : 0);
  }
};

struct GreedyRepair : BestFitRepair<kernels::RefillMode::greedy> {
  static const OperatorInfo& info() {
    static OperatorInfo info{"greedy", "the most enclosed cell first, with its best fit"};
    return info;
  }
};

struct JitterRepair : BestFitRepair<kernels::RefillMode::jitter> {
  static const OperatorInfo& info() {
    static OperatorInfo info{"jitter", "greedy, with ties broken at random"};
    return info;
  }
};

struct InOrderRepair : BestFitRepair<kernels::RefillMode::in_order> {
  static const OperatorInfo& info() {
    static OperatorInfo info{"in-order", "the cells as they were lifted, each with its best fit"};
    return info;
  }
};

}  // namespace e2lab
