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

/// Some narrow rounds, which tell what wide ones will score.
struct Trials {
  RoundModel model;
  /// Whether many end in one board, short of a perfect one. The model does not hold then.
  bool repeat;
};

struct RoundPlan {
  BeamOptions beam;
  double core_seconds;           ///< of one round, roughly, on a processor of today
  std::size_t bytes;             ///< of one round
  Board costliest_start;         ///< the start that those two are for
  std::optional<Trials> trials;  ///< if the choice of a width has run them
};

/// The beam of a hunt's rounds: `recipe`, with a width, `kept` and `shake` chosen where it gives
/// none. The choice reads neither the clock nor the host's free memory, only `search_memory`, so
/// that every shard and every resumed hunt makes the same one. Each round begins with one of
/// `starts`.
RoundPlan plan_rounds(const Recipe& recipe, const Puzzle& puzzle, std::span<const Board> starts,
                      HuntGoal goal, const Machine& machine);

Trials try_rounds(BeamOptions options, const Puzzle& puzzle, std::span<const Board> starts,
                  const Machine& machine);

}  // namespace e2lab
