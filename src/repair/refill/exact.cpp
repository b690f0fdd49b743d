#include "src/repair/refill/exact.hpp"

#include "src/exact/best_fill.hpp"

namespace e2lab {

int ExactRepair::search(WorkBoard& board, Random& random, Hole& hole) const {
  const Context& context = board.context();
  Board before(context.puzzle.grid.cells());
  board.copy_to(before);
  std::vector<int> cells(hole.size);
  for (int i = 0; i < hole.size; ++i) cells[i] = board.cell_of(hole.slot[i]);
  Region region(context.puzzle, before, cells, context.rules);
  // So that any of several equal fills may come first, and the loop can drift.
  random.shuffle(region.pieces);
  const int breaks = region.breaks_in(before);
  const BestFill fill = best_fill(region, breaks, [&](std::uint64_t nodes) {
    context.clock.throw_if_stopped();
    return nodes >= effort_;
  });
  if (!fill.board) return JitterRepair::refill(board, random, hole);

  for (int i = 0; i < hole.size; ++i) {
    const Code code = (*fill.board)[cells[i]];
    hole.lifted_tile[i] = std::exchange(board.planes().tile[hole.slot[i]], board.tile(code));
    hole.fill[i] = {hole.slot[i], code};
  }
  return breaks - region.breaks_in(*fill.board);
}

}  // namespace e2lab
