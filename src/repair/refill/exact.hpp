#pragma once

#include "src/exact/bounded_tree.hpp"
#include "src/repair/refill/best_fit.hpp"

namespace e2lab {

class ExactRepair {
 public:
  static const OperatorInfo& info() {
    static OperatorInfo info{
        "exact",
        "the best fill of a small hole, and jitter for a larger one",
        {{"max", "the most cells of a small hole", Parameter::whole, 6, 1, most_bounded_pieces},
         {"effort", "past 8 cells: the placements after which it gives a hole up, to jitter",
          Parameter::whole, 1e6, 1, 1e12}}};
    return info;
  }
  explicit ExactRepair(const Choice& choice)
      : most_(choice.whole("max")), effort_(static_cast<std::uint64_t>(choice.real("effort"))) {}

  int refill(WorkBoard& board, Random& random, Hole& hole) const {
    if (hole.size > most_) return JitterRepair::refill(board, random, hole);
    return hole.size <= kernels::max_exact_cells
               ? board.context().kernels.refill_exact(board.planes(), hole)
               : search(board, random, hole);
  }

 private:
  int search(WorkBoard& board, Random& random, Hole& hole) const;

  int most_;
  std::uint64_t effort_;
};

}  // namespace e2lab
