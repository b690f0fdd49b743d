#pragma once

#include "src/beam/options.hpp"
#include "src/engine/engine.hpp"

namespace e2lab {

// What `solve` decides: which searches to run.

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

}  // namespace e2lab
