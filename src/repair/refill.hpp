#pragma once

#include "src/repair/assignment.hpp"
#include "src/repair/work_board.hpp"
#include "src/variant/operator.hpp"

// The repair axis: how a hole is filled again. `refill` returns the change in score, and leaves
// the fill for the board to commit or drop.

namespace e2lab {

template <kernels::RefillMode Mode>
struct KernelRepair {
  static int refill(WorkBoard& board, Random& random, Hole& hole) {
    return board.context().kernels.refill(board.planes(), hole, Mode,
                                          Mode == kernels::RefillMode::jitter ? random.bits() : 0);
  }
};

struct GreedyRepair : KernelRepair<kernels::RefillMode::greedy> {
  static const OperatorInfo& info() {
    static const OperatorInfo info{"greedy", "the most enclosed cell first, with its best fit", {}};
    return info;
  }
};

struct JitterRepair : KernelRepair<kernels::RefillMode::jitter> {
  static const OperatorInfo& info() {
    static const OperatorInfo info{"jitter", "greedy, with ties broken at random", {}};
    return info;
  }
};

struct InOrderRepair : KernelRepair<kernels::RefillMode::in_order> {
  static const OperatorInfo& info() {
    static const OperatorInfo info{
        "in-order", "the cells as they were lifted, each with its best fit", {}};
    return info;
  }
};

class ExactRepair {
 public:
  static const OperatorInfo& info() {
    static const OperatorInfo info{"exact",
                                   "the best fill of a hole of up to max cells; jitter above that",
                                   {{"max", Parameter::whole, 6, 1, kernels::max_exact_cells}}};
    return info;
  }
  explicit ExactRepair(const Choice& choice) : most_(choice.whole("max")) {}

  int refill(WorkBoard& board, Random& random, Hole& hole) const {
    return hole.size <= most_ ? board.context().kernels.refill_exact(board.planes(), hole)
                              : JitterRepair::refill(board, random, hole);
  }

 private:
  int most_;
};

using Repair =
    std::variant<GreedyRepair, JitterRepair, InOrderRepair, ExactRepair, AssignmentRepair>;

}  // namespace e2lab
