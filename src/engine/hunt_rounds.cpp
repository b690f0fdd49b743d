#include "src/engine/hunt_rounds.hpp"

#include <algorithm>
#include <bit>

#include "src/beam/planner.hpp"
#include "src/engine/solve.hpp"
#include "src/puzzle/score.hpp"
#include "src/util/error.hpp"
#include "src/util/parallel.hpp"

namespace e2lab {
namespace {

constexpr double nominal_states_a_second = 8e6;
constexpr std::size_t least_width = 256;
/// Past this, more rounds find more than wider ones, however high the target.
constexpr std::size_t most_chosen_width = 1U << 20U;
/// The last round is cut short, and should be a small part of the time.
constexpr double fewest_rounds = 4;
/// One beam scores a little more with less, but among hundreds the favoured openings then recur.
constexpr double shake_of_rounds = 0.3;

/// The highest power of two that time and memory allow.
std::size_t widest_round(BeamOptions options, const BeamPlanner& planner, const Board& start,
                         HuntGoal goal, const Machine& machine) {
  const BeamSize most = planner.widest_in_part(machine.search_memory);
  // With neither a target nor an end, rounds stay short enough to watch.
  const std::size_t widest = goal.target > 0 || goal.seconds > 0 ? most.width / 2 : most.kept;
  const auto seconds_at = [&](std::size_t width) {
    options.width = static_cast<int>(width);
    return nominal_round_seconds(start, planner.within(machine.search_memory, options));
  };
  std::size_t width = std::bit_floor(std::min(widest, most_chosen_width));
  while (width > least_width && goal.seconds > 0 &&
         fewest_rounds * seconds_at(width) > goal.seconds)
    width /= 2;
  return width;
}

}  // namespace

RoundModel try_rounds(BeamOptions options, const Puzzle& puzzle, const Board& start,
                      const Machine& machine) {
  options.width = RoundModel::trial_width;
  options.kept = 0;
  const std::size_t bytes = BeamPlanner(puzzle).bytes(size_at(options.width, options));
  std::array<int, RoundModel::trials> scores{};
  with_threads(machine.threads_for(bytes), [&](int /*threads*/) {
    for_each_chunk(scores.size(), [&](std::size_t seed) {
      scores[seed] =
          Engine(machine)
              .run(beam_recipe(options), {.puzzle = &puzzle, .seed = seed, .given = start})
              .score;
    });
  });
  return {scores, score_bound(puzzle, start)};
}

double nominal_round_seconds(const Board& start, const BeamOptions& options) {
  const auto cells = static_cast<int>(std::ranges::count(start, no_piece));
  const double states = planned_states(size_at(options.width, options), cells) +
                        polish_work(options.polish, options.width, cells);
  return states / nominal_states_a_second;
}

RoundPlan plan_rounds(const Recipe& recipe, const Puzzle& puzzle, const Board& start, HuntGoal goal,
                      const Machine& machine) {
  BeamOptions options = beam_options_of(recipe);
  if (options.width == 0)
    refuse("the rounds of a hunt have a fixed width; leave it out, and the hunt chooses one");
  if (!recipe[Axis::start].is_given("shake")) options.shake = shake_of_rounds;
  const BeamPlanner planner(puzzle, start, options);
  std::optional<RoundModel> model;
  if (!recipe[Axis::start].is_given("width")) {
    std::size_t width = widest_round(options, planner, start, goal, machine);
    if (goal.target > 0 && width > RoundModel::trial_width) {
      model = try_rounds(options, puzzle, start, machine);
      width = model->width_for(goal.target, least_width, width);
    }
    options.width = static_cast<int>(width);
  }
  return {planner.within(machine.search_memory, options), model};
}

}  // namespace e2lab
