#pragma once

#include "src/beam/options.hpp"
#include "src/engine/engine.hpp"

namespace e2lab {

// What `solve` and `hunt` decide: which beams to run.

/// The guided beam alone, which is the strongest search.
Recipe beam_recipe(const BeamOptions& options = {});
/// The options of such a recipe. Refuses any other.
BeamOptions beam_options_of(const Recipe& recipe);

/// One search of a solve, as a run of its own: its recipe, budget and tape repeat it.
struct Attempt {
  int number = 0;
  Recipe recipe;
  Budget budget;
};

/// Which searches a timed solve runs, for how long, and when it is over. Short beams come first, so
/// that there is a board early and an easy puzzle is soon done, and then one with all the time that
/// is left. With few cells to fill, the exact search gets a turn before each; with more, it gets
/// one if a solution may be within its reach.
class SolvePolicy {
 public:
  /// The time counts from now. Each attempt's number gives it a random stream of its own.
  SolvePolicy(const BeamOptions& options, const RunSpec& spec, int first_attempt);

  /// Nothing once the time is spent, the target is reached or no search could do better.
  std::optional<Attempt> next();
  void note(const RunResult& result);
  /// Whether no board scores more than the best so far.
  [[nodiscard]] bool proved() const { return best_ >= bound_; }

 private:
  Stopwatch stopwatch_;
  BeamOptions options_;
  Budget budget_;
  int number_;
  bool few_cells_;
  bool tries_exact_;
  int most_score_;  // with the breaks that the start board has already
  int bound_;
  int best_ = -1;
  bool beams_help_ = true;
  double next_short_seconds_;
  double exact_seconds_ = 0;
};

struct HuntGoal {
  int target = 0;      ///< or 0, for the best that the time gives
  double seconds = 0;  ///< or 0, for no end
};

/// The beam of a hunt's rounds: `recipe`, with a width, `kept` and `shake` chosen where it gives
/// none. The choice reads neither the clock nor the host's free memory, only `search_memory`, so
/// that every shard and every resumed hunt makes the same one. `start` has what a round begins
/// with.
BeamOptions plan_rounds(const Recipe& recipe, const Puzzle& puzzle, const Board& start,
                        HuntGoal goal, const Machine& machine);

/// `widest`, halved while that finds a target more often for the work. A shortfall is a distance
/// below the best possible score; the trials' is that of the mean of 24 beams of width 2048.
std::size_t width_for_target(double trial_shortfall, int target_shortfall, std::size_t widest);

/// About the core-seconds of one round, on a processor of today.
double nominal_round_seconds(const Board& start, std::size_t width);

}  // namespace e2lab
