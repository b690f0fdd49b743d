#pragma once

#include "src/repair/refill/best_fit.hpp"

namespace e2lab {

class ExactRepair {
 public:
  static const OperatorInfo& info() {
    static OperatorInfo info{"exact",
                             "the best fill of a small hole, and jitter for a larger one",
                             {{"max", "the most cells of a small hole", Parameter::whole, 6, 1,
                               kernels::max_exact_cells}}};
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

}  // namespace e2lab
