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
  int search(WorkBoard& board, Random& random, Hole& hole) const {
    const Context& context = board.context();
    Board before(context.puzzle.grid.cells());
    board.copy_to(before);
    std::vector<int> cells(hole.size);
    for (int i = 0; i < hole.size; ++i) cells[i] = board.cell_of(hole.slot[i]);
    Region region(context.puzzle, before, cells, context.rules);
    // So that any of several equal fills may come first, and the loop can drift.
    random.shuffle(region.pieces);
    const int breaks = region.breaks_in(before);
    const BestFill fill = best_fill(region, breaks, effort_, context.clock.stop());
    context.clock.stop().throw_if_requested();
    if (!fill.board) return JitterRepair::refill(board, random, hole);

    for (int i = 0; i < hole.size; ++i) {
      const Code code = (*fill.board)[cells[i]];
      hole.lifted_tile[i] = std::exchange(board.planes().tile[hole.slot[i]], board.tile(code));
      hole.fill[i] = {hole.slot[i], code};
    }
    return breaks - region.breaks_in(*fill.board);
  }

  int most_;
  std::uint64_t effort_;
};

}  // namespace e2lab
