#include "src/engine/solve.hpp"

#include <algorithm>

#include "src/beam/schedule.hpp"
#include "src/puzzle/score.hpp"
#include "src/start/guided.hpp"
#include "src/util/error.hpp"

namespace e2lab {
namespace {

constexpr double shortest_attempt = 0.005;
constexpr double growth = 4;
/// The short attempts together take about a twentieth of the time, which costs no measurable score.
constexpr double longest_short_share = 0.04;
constexpr std::size_t least_memory = std::size_t{256} << 10U;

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
  const int unbeatable = score_bound(*request.spec.puzzle);
  const int enough = budget.target > 0 ? std::min(budget.target, unbeatable) : unbeatable;
  const double negligible = budget.seconds * longest_short_share;
  std::optional<Attempt> best;
  double next_short = shortest_attempt;
  for (int number = request.first_attempt;; ++number, next_short *= growth) {
    const double left = std::max(budget.seconds - clock.seconds(), 1e-6);
    Attempt attempt;
    try {
      attempt = paced_beam(machine, request, number,
                           next_short <= negligible ? std::min(next_short, left) : left);
    } catch (const std::bad_alloc&) {
      if (best) return *std::move(best);
      throw;
    }
    request.attempted(attempt);
    const bool exhaustive = attempt.result.opening.exhaustive;
    if (!best || attempt.result.score > best->result.score) best = std::move(attempt);
    if (machine.hurried() || exhaustive || best->result.score >= enough ||
        budget.seconds - clock.seconds() < negligible)
      return *std::move(best);
  }
}

}  // namespace e2lab
