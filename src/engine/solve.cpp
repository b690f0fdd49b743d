#include "src/engine/solve.hpp"

#include <algorithm>

#include "src/exact/bounded_tree.hpp"
#include "src/exact/rough_size.hpp"
#include "src/puzzle/score.hpp"
#include "src/start/exact.hpp"
#include "src/start/guided.hpp"
#include "src/util/error.hpp"

namespace e2lab {
namespace {

constexpr double shortest_attempt = 0.005;
constexpr double shortest_exact_attempt = 0.3;
/// Beyond this, the exact search's own estimate, which costs a narrow beam, is not worth asking.
constexpr double hopeless_nodes_a_second = 1e14;
constexpr double growth = 4;
/// The short attempts together take about a twentieth of the time, which costs no measurable score.
constexpr double longest_short_share = 0.04;

}  // namespace

Recipe beam_recipe(const BeamOptions& options) {
  Recipe recipe = Recipe().start_alone();
  recipe[Axis::start] = GuidedStart::choice_of(options);
  return recipe;
}

BeamOptions beam_options_of(const Recipe& recipe) {
  if (recipe[Axis::start].info != &GuidedStart::info() || recipe.loops())
    refuse("solve runs the guided beam alone; `run` takes any other variant");
  return GuidedStart(recipe[Axis::start]).options;
}

SolvePolicy::SolvePolicy(const BeamOptions& options, const RunSpec& spec, int first_attempt)
    : options_(options),
      budget_(spec.budget),
      number_(first_attempt),
      next_short_seconds_(shortest_attempt) {
  const Puzzle& puzzle = *spec.puzzle;
  const Board start = spec.given.empty() ? puzzle.pinned_board() : spec.given;
  few_cells_ = std::ranges::count(start, no_piece) <= most_bounded_pieces;
  tries_exact_ =
      few_cells_ || rough_nodes_to_solve(puzzle, start) < hopeless_nodes_a_second * budget_.seconds;
  most_score_ =
      puzzle.grid.max_score() - static_cast<int>(breaks(puzzle.grid, puzzle.edges(start)).size());
  bound_ = score_bound(puzzle, start);
  options_.width = 0;
  budget_.target = budget_.target_on(puzzle.grid);
}

std::optional<Attempt> SolvePolicy::next() {
  const double left = budget_.seconds - stopwatch_.seconds();
  const double negligible = budget_.seconds * longest_short_share;
  const bool has_board = best_ >= 0;
  if (has_board &&
      (proved() || left < negligible || (budget_.target > 0 && best_ >= budget_.target)))
    return std::nullopt;

  const bool is_short = next_short_seconds_ <= negligible;
  double exact_seconds = beams_help_ ? left / 2 : left;
  if (beams_help_ && is_short && few_cells_)
    exact_seconds = std::min(std::max(next_short_seconds_, shortest_exact_attempt), negligible);
  // The exact search begins again each time, so only much more time can take it further.
  if (has_board && tries_exact_ && exact_seconds > 2 * exact_seconds_) {
    Attempt attempt{number_++, beam_recipe(), {.seconds = exact_seconds_ = exact_seconds}};
    attempt.recipe[Axis::start] = ExactStart::timed(most_score_ - best_ - 1);
    return attempt;
  }
  if (!beams_help_) return std::nullopt;

  const double seconds = is_short ? std::min(next_short_seconds_, left) : left;
  next_short_seconds_ *= growth;
  options_.attempt = number_;
  return Attempt{number_++, beam_recipe(options_), {.seconds = std::max(seconds, 1e-6)}};
}

void SolvePolicy::note(const RunResult& result) {
  bound_ = std::min(bound_, result.opening.bound.value_or(bound_));
  // A beam that never filled up would do no better with more time.
  if (result.score > best_) beams_help_ = !result.opening.exhaustive;
  best_ = std::max(best_, result.score);
}

}  // namespace e2lab
