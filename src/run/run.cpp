#include "src/run/run.hpp"

#include <algorithm>
#include <stdexcept>

#include "src/puzzle/score.hpp"
#include "src/repair/loop.hpp"
#include "src/start/start.hpp"

namespace e2lab {

RunResult run_recipe(Context context, const Recipe& recipe) {
  const Puzzle& puzzle = context.puzzle;
  context.loops = recipe.loops();
  RunResult result;
  result.opening = std::visit([&](const auto& start) { return start.open(context); },
                              make_operator<Start>(recipe[Axis::start]));
  result.start_score = score(puzzle.grid, puzzle.edges(result.opening.board));
  result.loop = context.loops ? run_repair_loop(context, recipe, result.opening)
                              : LoopResult{result.opening.board,
                                           {{0, context.clock.seconds(), result.start_score}}};

  const Board& board = result.loop.board;
  const Edges edges = puzzle.edges(board);
  result.score = score(puzzle.grid, edges);
  result.rim_faults = rim_faults(puzzle.grid, edges);
  if (result.score != result.loop.events.back().score || std::ranges::count(board, no_piece) > 0 ||
      !piece_problems(puzzle, board).empty() ||
      (context.rules == Rules::legal && result.rim_faults > 0)) {
    throw std::logic_error("a run's board failed the canonical check: " + recipe.text());
  }
  return result;
}

}  // namespace e2lab
