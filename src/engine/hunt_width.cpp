#include "src/engine/hunt_width.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>

#include "src/beam/schedule.hpp"
#include "src/puzzle/score.hpp"
#include "src/start/guided.hpp"
#include "src/util/parallel.hpp"

namespace e2lab {
namespace {

constexpr double nominal_states_a_second = 2.5e7;
constexpr std::size_t least_width = 256;
constexpr std::size_t trial_width = 2048;
constexpr int trials = 24;
/// The last round is cut short, and should be a small part of the time.
constexpr double fewest_rounds = 4;

// docs/hunt.md derives these two.
constexpr double shortfall_exponent = 0.42;
constexpr double best_distance_below_target = 1.2;

/// How far the mean score of narrow beams lies below the bound.
double trial_shortfall(const Engine& engine, Recipe recipe, const Puzzle& puzzle) {
  recipe.set("width", std::to_string(trial_width));
  recipe.set("kept", "0");
  std::atomic<int> sum = 0;
  for_each_chunk(trials, [&](std::size_t seed) {
    sum += engine.run(recipe, {.puzzle = &puzzle, .seed = seed}).score;
  });
  return score_bound(puzzle) - static_cast<double>(sum) / trials;
}

}  // namespace

double nominal_round_seconds(const Puzzle& puzzle, std::size_t width) {
  return static_cast<double>(width) * puzzle.grid.cells() / nominal_states_a_second;
}

std::size_t hunt_width(const Engine& engine, const Recipe& recipe, const Puzzle& puzzle,
                       HuntGoal goal) {
  const std::size_t kept =
      GuidedStart(recipe[Axis::start])
          .capacity(puzzle, puzzle.pinned_board(), engine.machine().beam_memory)
          .most_kept;
  // With neither a target nor an end, rounds stay short enough to watch.
  const std::size_t widening = goal.target > 0 || goal.seconds > 0 ? most_widening / 2 : 1;
  std::size_t width = std::bit_floor(std::min<std::size_t>(kept * widening, max_beam_width));
  while (width > least_width && goal.seconds > 0 &&
         fewest_rounds * nominal_round_seconds(puzzle, width) > goal.seconds)
    width /= 2;
  if (goal.target == 0 || width <= trial_width) return width;

  const double shortfall = trial_shortfall(engine, recipe, puzzle);
  const double allowed = score_bound(puzzle) - goal.target + best_distance_below_target;
  const auto is_enough = [&](std::size_t tried) {
    return shortfall * std::pow(std::log2(trial_width) / std::log2(tried), shortfall_exponent) <=
           allowed;
  };
  while (width > least_width && is_enough(width / 2)) width /= 2;
  return width;
}

}  // namespace e2lab
