#include "src/engine/hunt_rounds.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <set>

#include "src/beam/planner.hpp"
#include "src/engine/solve.hpp"
#include "src/puzzle/score.hpp"
#include "src/util/error.hpp"
#include "src/util/parallel.hpp"

namespace e2lab {
namespace {

constexpr double nominal_states_a_second = 8e6;
constexpr std::size_t least_width = 256;
/// Wider rounds have not been seen to find more for their work, and they take minutes each.
constexpr std::size_t most_chosen_width = 1U << 20U;
/// The last round is cut short, and should be a small part of the time.
constexpr double fewest_rounds = 4;
/// One beam scores a little more with less, but among hundreds the favoured openings then recur.
constexpr double shake_of_rounds = 0.3;

/// The start whose beam needs most memory for a state. That follows from which cells are empty.
Board costliest_of(std::span<const Board> starts, const Puzzle& puzzle, const BeamOptions& beam) {
  Board costliest;
  std::size_t most = 0;
  std::set<std::vector<bool>> shapes;
  for (const Board& start : starts) {
    std::vector<bool> empty;
    for (const Code code : start) empty.push_back(code == no_piece);
    if (!shapes.insert(empty).second) continue;
    const std::size_t bytes = BeamPlanner(puzzle, start, beam).bytes({1, 1});
    if (std::exchange(most, std::max(most, bytes)) < bytes) costliest = start;
  }
  return costliest;
}

double nominal_seconds(Grid grid, const Board& start, const BeamOptions& options) {
  const auto cells = static_cast<int>(std::ranges::count(start, no_piece));
  const double states = planned_states(size_at(options.width, options), cells) +
                        table_states * cells + polish_work(options.polish, options.width, cells);
  // A state has a longer frontier on a wider board, and more placements for each of its cells.
  const double side = std::min(grid.width, grid.height) / 16.0;
  return states / nominal_states_a_second * (1 + 3 * side * side) / 4;
}

struct WidthChoice {
  std::size_t width;
  std::optional<Trials> trials;  ///< if they were run, and speak for rounds of that width
};

/// The width that serves `goal` best, where memory holds at `most` that beam. The two functions
/// take a width.
WidthChoice choose_width(HuntGoal goal, BeamSize most,
                         const std::function<double(std::size_t)>& seconds_of_round,
                         const std::function<Trials(std::size_t)>& run_trials) {
  const auto fits_the_time = [&](double rounds, std::size_t width) {
    return goal.seconds == 0 || rounds * seconds_of_round(width) <= goal.seconds;
  };
  // With neither a target nor an end, rounds stay short enough to watch.
  const std::size_t widest = goal.target > 0 || goal.seconds > 0 ? most.width / 2 : most.kept;
  std::size_t width = std::bit_floor(std::min(widest, most_chosen_width));
  while (width > least_width && !fits_the_time(fewest_rounds, width)) width /= 2;
  // The trials too should be a small part of the time.
  if (goal.target <= 0 || width <= RoundModel::widest_trial ||
      !fits_the_time(fewest_rounds * RoundModel::trials, RoundModel::widest_trial))
    return {width};
  const Trials trials = run_trials(width);
  width = trials.model.width_for(goal.target, least_width, width);
  return {width, width < RoundModel::widest_trial ? std::nullopt : std::optional(trials)};
}

}  // namespace

Trials try_rounds(BeamOptions options, const Puzzle& puzzle, std::span<const Board> starts,
                  const Machine& machine) {
  options.width = std::min<int>(options.width, RoundModel::widest_trial);
  options.kept = 0;
  const std::size_t bytes = BeamPlanner(puzzle).bytes(size_at(options.width, options));
  const auto start_of = [&](std::size_t trial) {
    return starts[trial * starts.size() / RoundModel::trials];
  };
  std::array<int, RoundModel::trials> scores{};
  std::array<Board, RoundModel::trials> boards;
  with_threads(machine.threads_for(bytes), [&](int /*threads*/) {
    for_each_chunk(scores.size(), [&](std::size_t seed) {
      RunResult result = Engine(machine).run(
          beam_recipe(options), {.puzzle = &puzzle, .seed = seed, .given = start_of(seed)});
      scores[seed] = result.score;
      boards[seed] = std::move(result.loop.board);
    });
  });
  int bound = 0;
  for (std::size_t trial = 0; trial < scores.size(); ++trial)
    bound = std::max(bound, score_bound(puzzle, start_of(trial)));
  const auto repeats =
      static_cast<double>(boards.size() - std::set(boards.begin(), boards.end()).size());
  return {RoundModel(scores, bound, options.width),
          repeats > most_share_of_repeats * RoundModel::trials && std::ranges::max(scores) < bound};
}

RoundPlan plan_rounds(const Recipe& recipe, const Puzzle& puzzle, std::span<const Board> starts,
                      HuntGoal goal, const Machine& machine) {
  BeamOptions options = beam_options_of(recipe);
  if (options.width == 0)
    refuse("the rounds of a hunt have a fixed width; leave it out, and the hunt chooses one");
  if (!recipe[Axis::start].is_given("shake")) options.shake = shake_of_rounds;
  const Board start = costliest_of(starts, puzzle, options);
  const BeamPlanner planner(puzzle, start, options);
  const auto beam_of = [&](std::size_t width) {
    BeamOptions beam = options;
    beam.width = static_cast<int>(width);
    return planner.within(machine.search_memory, beam);
  };
  const WidthChoice choice = recipe[Axis::start].is_given("width")
                                 ? WidthChoice{static_cast<std::size_t>(options.width)}
                                 : choose_width(
                                       goal, planner.widest_in_part(machine.search_memory),
                                       [&](std::size_t width) {
                                         return nominal_seconds(puzzle.grid, start, beam_of(width));
                                       },
                                       [&](std::size_t width) {
                                         return try_rounds(beam_of(width), puzzle, starts, machine);
                                       });
  const BeamOptions beam = beam_of(choice.width);
  return {beam, nominal_seconds(puzzle.grid, start, beam),
          BeamPlanner(puzzle, start, beam).bytes(size_at(beam.width, beam)), start, choice.trials};
}

}  // namespace e2lab
