#include "src/engine/engine.hpp"

#include <algorithm>
#include <stdexcept>

#include "src/puzzle/score.hpp"
#include "src/repair/loop/loop.hpp"
#include "src/start/operators.hpp"

namespace e2lab {
namespace {

RunResult open(Context& context, const Recipe& recipe) {
  RunResult result{std::visit([&](const auto& start) { return start.open(context); },
                              make_operator<Start>(recipe[Axis::start]))};
  result.start_score = score(context.puzzle.grid, context.puzzle.edges(result.opening.board));
  return result;
}

void rescore(const Context& context, const Recipe& recipe, RunResult& result) {
  const Puzzle& puzzle = context.puzzle;
  const Board& board = result.loop.board;
  const Edges edges = puzzle.edges(board);
  result.score = score(puzzle.grid, edges);
  result.rim_faults = rim_faults(puzzle.grid, edges);
  if (result.score != result.loop.events.back().score || std::ranges::count(board, no_piece) > 0 ||
      !piece_problems(puzzle, board).empty() ||
      (context.rules == Rules::legal && result.rim_faults > 0)) {
    throw std::logic_error("a run's board failed the canonical check: " + recipe.text());
  }
}

}  // namespace

RunResult Engine::run(const Recipe& recipe, const RunSpec& spec, const OnBest& on_best) const {
  Context context(spec, machine_, recipe.loops(), on_best);
  RunResult result = open(context, recipe);
  if (context.loops) {
    result.loop = run_repair_loop(
        context,
        {recipe[Axis::destroy], recipe[Axis::repair], recipe[Axis::accept], recipe[Axis::restart]},
        result.opening);
  } else {
    result.loop = {result.opening.board, {{0, context.clock.seconds(), result.start_score}}};
    if (on_best) on_best(result.loop.events.front(), result.loop.board);
  }
  rescore(context, recipe, result);
  result.seconds = context.clock.seconds();
  result.tape = context.clock.tape();
  return result;
}

void Engine::run_group(const Recipe& recipe, std::span<const RunSpec> specs,
                       const GroupListener& listener) const {
  for (std::size_t i = 0; i < specs.size(); ++i) {
    const auto on_best = [&](const Event& event, const Board& board) {
      listener.new_best(i, event, board);
    };
    listener.finished(i, run(recipe, specs[i], listener.new_best ? OnBest(on_best) : OnBest()));
  }
}

}  // namespace e2lab
