#include "batch/cli/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "src/puzzle/score.hpp"

namespace e2lab {

Verdict::Verdict(const PlacedBoard& board)
    : grid(board.puzzle.grid),
      points(score(grid, board.edges)),
      placed(grid.cells() - static_cast<int>(std::ranges::count(board.edges, Sides{}))),
      faults(rim_faults(grid, board.edges)),
      clues(clues_held(board.puzzle, board.edges)),
      problems(board.problems) {
  std::ranges::copy(rim_problems(grid, board.edges), std::back_inserter(problems));
  if (placed < grid.cells()) {
    const auto first =
        static_cast<int>(std::ranges::find(board.edges, Sides{}) - board.edges.begin());
    problems.insert(problems.begin(), fmt::format("{} cells are empty, from {}",
                                                  grid.cells() - placed, grid.describe(first)));
  }
  legal = problems.empty() && is_legal(board.puzzle, board.board);
}

std::string Verdict::headline() const {
  const char* fault = placed < grid.cells() ? "incomplete" : "illegal";
  return fmt::format("score {} of {}, {}", points, grid.max_score(), legal ? "legal" : fault);
}

}  // namespace e2lab
