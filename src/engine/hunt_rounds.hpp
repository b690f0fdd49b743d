#pragma once

#include <optional>

#include "src/beam/options.hpp"
#include "src/engine/engine.hpp"
#include "src/engine/round_model.hpp"

namespace e2lab {

// What `hunt` decides: which beam its rounds are.

struct HuntGoal {
  int target = 0;      ///< or 0, for the best that the time gives
  double seconds = 0;  ///< or 0, for no end
};

struct RoundPlan {
  BeamOptions beam;
  std::optional<RoundModel> model;  ///< if the choice of a width has run the trials
};

/// The beam of a hunt's rounds: `recipe`, with a width, `kept` and `shake` chosen where it gives
/// none. The choice reads neither the clock nor the host's free memory, only `search_memory`, so
/// that every shard and every resumed hunt makes the same one. `start` has what a round begins
/// with.
RoundPlan plan_rounds(const Recipe& recipe, const Puzzle& puzzle, const Board& start, HuntGoal goal,
                      const Machine& machine);

/// Runs some narrow beams of that kind, to learn what wide ones will score.
RoundModel try_rounds(BeamOptions options, const Puzzle& puzzle, const Board& start,
                      const Machine& machine);

/// About the core-seconds of one round, on a processor of today.
double nominal_round_seconds(const Board& start, const BeamOptions& options);

}  // namespace e2lab
