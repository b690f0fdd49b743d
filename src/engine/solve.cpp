#include "src/engine/solve.hpp"

#include <algorithm>

#include "src/beam/schedule.hpp"
#include "src/exact/bounded_tree.hpp"
#include "src/puzzle/score.hpp"
#include "src/start/exact.hpp"
#include "src/start/guided.hpp"
#include "src/util/error.hpp"

namespace e2lab {
namespace {

constexpr double shortest_attempt = 0.005;
constexpr double shortest_exact_attempt = 0.3;
constexpr double growth = 4;
/// The short attempts together take about a twentieth of the time, which costs no measurable score.
constexpr double longest_short_share = 0.04;
constexpr std::size_t least_memory = std::size_t{8} << 10U;

Attempt one_beam(const Engine& engine, const SolveRequest& request) {
  Attempt attempt{request.recipe[Axis::start].whole("attempt"),
                  request.recipe,
                  {},
                  engine.run(request.recipe, request.spec)};
  // A hurried beam is not what its width gives. It is a paced one, whose tape holds its widths.
  if (const auto& tape = attempt.result.opening.hurried_tape) {
    attempt.recipe.set("width", "0");
    attempt.budget.seconds = attempt.result.seconds;
    attempt.result.tape = *tape;
  }
  request.attempted(attempt);
  return attempt;
}

/// Halves the machine's memory until the beam gets all that it asks for.
Attempt paced_beam(Machine& machine, const SolveRequest& request, int number, double seconds) {
  Attempt attempt{number, request.recipe, {.seconds = seconds}};
  attempt.recipe.set("width", "0");
  attempt.recipe.set("attempt", std::to_string(number));
  RunSpec spec = request.spec;
  spec.budget = attempt.budget;
  for (const Clock clock;; spec.budget.seconds = std::max(seconds - clock.seconds(), 1e-6)) {
    try {
      attempt.result = Engine(machine).run(attempt.recipe, spec);
      return attempt;
    } catch (const std::bad_alloc&) {
      request.short_of_memory();
      machine.host_memory = machine.memory() / 2;
      if (machine.host_memory < least_memory) throw;
    }
  }
}

/// Looks for a board with fewer than `breaks`. It returns early if the time is far too short.
Attempt exact_attempt(const Machine& machine, const SolveRequest& request, int number,
                      double seconds, int breaks) {
  Attempt attempt{number, request.recipe, {.seconds = seconds}};
  attempt.recipe[Axis::start] = Choice::of(ExactStart::info());
  attempt.recipe.set("nodes", "0");
  attempt.recipe.set("breaks", std::to_string(breaks - 1));
  RunSpec spec = request.spec;
  spec.budget = attempt.budget;
  attempt.result = Engine(machine).run(attempt.recipe, spec);
  return attempt;
}

}  // namespace

Recipe solve_recipe() {
  Recipe recipe = Recipe().start_alone();
  recipe[Axis::start] = Choice::of(GuidedStart::info());
  return recipe;
}

bool keep_within(Recipe& recipe, const Puzzle& puzzle, const Board& start, std::size_t memory) {
  Choice& guided = recipe[Axis::start];
  const std::size_t width = guided.whole("width");
  const auto [widest, most_kept] = GuidedStart(guided).capacity(puzzle, start, memory);
  if (guided.whole("kept") > 0 || width <= widest || width > most_kept * most_widening)
    return false;
  guided.set("kept", std::to_string(most_kept));
  return true;
}

void require_solve_recipe(const Recipe& recipe) {
  if (recipe[Axis::start].info != &GuidedStart::info() || recipe.loops())
    refuse("solve runs the guided beam alone; `run` takes any other variant");
}

Attempt solve(const Engine& engine, const SolveRequest& request) {
  const Budget& budget = request.spec.budget;
  if (!budget.timed()) return one_beam(engine, request);

  const Clock clock;
  Machine machine = engine.machine();
  const Puzzle& puzzle = *request.spec.puzzle;
  const Board start = request.spec.given.empty() ? puzzle.pinned_board() : request.spec.given;
  const bool small = std::ranges::count(start, no_piece) <= most_bounded_pieces;
  const auto lost = static_cast<int>(breaks(puzzle.grid, puzzle.edges(start)).size());
  int bound = std::min(score_bound(puzzle), puzzle.grid.max_score() - lost);
  const double negligible = budget.seconds * longest_short_share;
  const auto left = [&] { return std::max(budget.seconds - clock.seconds(), 1e-6); };

  std::optional<Attempt> best;
  // Returns whether the solve is over.
  const auto note = [&](Attempt attempt) {
    request.attempted(attempt);
    bound = std::min(bound, attempt.result.opening.bound.value_or(bound));
    if (!best || attempt.result.score > best->result.score) best = std::move(attempt);
    best->proved = best->result.score >= bound;
    return best->proved || (budget.target > 0 && best->result.score >= budget.target) ||
           machine.hurried() || left() < negligible;
  };
  try {
    int number = request.first_attempt;
    double exact_had = 0;
    for (double next_short = shortest_attempt;; next_short *= growth) {
      const bool is_short = next_short <= negligible;
      // A beam that never filled up would do no better with more time.
      const bool beams_help = !best || !best->result.opening.exhaustive;
      double exact_seconds = beams_help ? left() / 2 : left();
      if (beams_help && is_short)
        exact_seconds = std::min(std::max(next_short, shortest_exact_attempt), negligible);
      // It begins again each time, so only much more time can take it further.
      if (best && small && exact_seconds > 2 * exact_had) {
        exact_had = exact_seconds;
        if (note(exact_attempt(machine, request, number++, exact_seconds,
                               puzzle.grid.max_score() - lost - best->result.score)))
          break;
      }
      if (!beams_help || note(paced_beam(machine, request, number++,
                                         is_short ? std::min(next_short, left()) : left())))
        break;
    }
  } catch (const std::bad_alloc&) {
    if (!best) throw;
  }
  return *std::move(best);
}

}  // namespace e2lab
