#include "src/repair/work_board.hpp"

#include "src/repair/destroy/operators.hpp"
#include "tests/support.hpp"

namespace e2lab {
namespace {

void expect_rescan_agrees(WorkBoard& work) {
  const Puzzle& puzzle = work.context().puzzle;
  Board board;
  work.copy_to(board);
  const Edges edges = puzzle.edges(board);
  ASSERT_EQ(work.score(), score(puzzle.grid, edges));
  const std::uint8_t* counts = work.conflicts();
  for (int cell = 0; cell < puzzle.grid.cells(); ++cell) {
    int conflicts = 0;
    for (int side = 0; side < 4; ++side) {
      const int other = puzzle.grid.neighbour(cell, side);
      const Colour faced = other < 0 ? grey : edges[other][opposite(side)];
      if (faced != grey && edges[cell][side] != grey && faced != edges[cell][side]) ++conflicts;
    }
    ASSERT_EQ(counts[work.slot_of(cell)], conflicts) << "cell " << cell;
  }
}

TEST(WorkBoard, ScoreAndConflictsEqualARescanAfterRandomPlacesAndLifts) {
  Random random(1);
  for (const kernels::Kernels* table : kernels::available_kernels()) {
    for (const Puzzle& puzzle :
         {made_up(2, 2, 2), made_up(7, 12, 5), instance(0), made_up(32, 32, 9)}) {
      const Trial trial(puzzle, Rules::study, *table);
      const int cells = puzzle.grid.cells();
      WorkBoard work(trial.context, puzzle.pinned_board(), puzzle.pinned_board());
      for (int edit = 0; edit < 4000; ++edit) {
        work.put(work.slot_of(random.below(cells)),
                 random.below(4) == 0 ? no_piece : static_cast<Code>(random.below(4 * cells)));
        if (random.below(1 + cells / 16) == 0) {
          ASSERT_NO_FATAL_FAILURE(expect_rescan_agrees(work));
        }
      }
    }
  }
}

TEST(WorkBoard, ScoreAndConflictsEqualARescanAfterKeptAndDroppedRefills) {
  Random random(2);
  for (const Rules rules : {Rules::legal, Rules::study}) {
    Trial trial(instance(1), rules);
    WorkBoard work(trial.context, trial.run("destroy=none").loop.board,
                   trial.puzzle.pinned_board());
    const auto hole = std::make_unique<Hole>();
    for (int edit = 0; edit < 1000; ++edit) {
      work.draw(urn_of_free_cells(work, 20), random.bits(), *hole);
      const int gain = trial.context.kernels.refill(work.planes(), *hole,
                                                    kernels::RefillMode::jitter, random.bits());
      random.below(2) == 0 ? work.commit(*hole, gain) : work.restore(*hole);
      ASSERT_NO_FATAL_FAILURE(expect_rescan_agrees(work));
    }
  }
}

}  // namespace
}  // namespace e2lab
