#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>

#include "src/beam/planner.hpp"
#include "src/engine/solve.hpp"
#include "src/puzzle/score.hpp"
#include "src/util/error.hpp"
#include "src/util/parallel.hpp"

namespace e2lab {
namespace {

constexpr double nominal_states_a_second = 8e6;
constexpr std::size_t least_width = 256;
constexpr std::size_t trial_width = 2048;
constexpr int trials = 24;
/// The last round is cut short, and should be a small part of the time.
constexpr double fewest_rounds = 4;
/// One beam scores a little more with less, but among hundreds the favoured openings then recur.
constexpr double shake_of_rounds = 0.2;

// docs/hunt.md derives these two.
constexpr double shortfall_exponent = 0.42;
constexpr double best_distance_below_target = 1.2;

/// How far the mean score of narrow beams lies below the bound.
double trial_shortfall(BeamOptions options, const Puzzle& puzzle, const Board& start,
                       const Machine& machine) {
  options.width = trial_width;
  options.kept = 0;
  const std::size_t bytes = BeamPlanner(puzzle).bytes({trial_width, trial_width});
  std::atomic<int> sum = 0;
  with_threads(machine.threads_for(bytes), [&](int /*threads*/) {
    for_each_chunk(trials, [&](std::size_t seed) {
      sum += Engine(machine)
                 .run(beam_recipe(options), {.puzzle = &puzzle, .seed = seed, .given = start})
                 .score;
    });
  });
  return score_bound(puzzle) - static_cast<double>(sum) / trials;
}

/// The power of two that finds the target most often for the work, as far as time and memory allow.
std::size_t hunt_width(const BeamOptions& options, BeamSize most, const Puzzle& puzzle,
                       const Board& start, HuntGoal goal, const Machine& machine) {
  // With neither a target nor an end, rounds stay short enough to watch.
  const std::size_t widest = goal.target > 0 || goal.seconds > 0 ? most.width / 2 : most.kept;
  std::size_t width = std::bit_floor(std::min<std::size_t>(widest, max_beam_width));
  while (width > least_width && goal.seconds > 0 &&
         fewest_rounds * nominal_round_seconds(start, width) > goal.seconds)
    width /= 2;
  if (goal.target == 0 || width <= trial_width) return width;
  return width_for_target(trial_shortfall(options, puzzle, start, machine),
                          score_bound(puzzle) - goal.target, width);
}

}  // namespace

std::size_t width_for_target(double trial_shortfall, int target_shortfall, std::size_t widest) {
  const auto is_enough = [&](std::size_t tried) {
    return trial_shortfall *
               std::pow(std::log2(trial_width) / std::log2(tried), shortfall_exponent) <=
           target_shortfall + best_distance_below_target;
  };
  while (widest > least_width && is_enough(widest / 2)) widest /= 2;
  return widest;
}

double nominal_round_seconds(const Board& start, std::size_t width) {
  return static_cast<double>(width * std::ranges::count(start, no_piece)) / nominal_states_a_second;
}

BeamOptions plan_rounds(const Recipe& recipe, const Puzzle& puzzle, const Board& start,
                        HuntGoal goal, const Machine& machine) {
  BeamOptions options = beam_options_of(recipe);
  if (options.width == 0)
    refuse("the rounds of a hunt have a fixed width; leave it out, and the hunt chooses one");
  if (!recipe[Axis::start].is_given("shake")) options.shake = shake_of_rounds;
  const BeamPlanner planner(puzzle, start, options);
  if (!recipe[Axis::start].is_given("width"))
    options.width = static_cast<int>(hunt_width(
        options, planner.widest_in_part(machine.search_memory), puzzle, start, goal, machine));
  return planner.within(machine.search_memory, options);
}

}  // namespace e2lab
