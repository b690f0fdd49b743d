#pragma once

#include "src/engine/engine.hpp"

namespace e2lab {

struct HuntGoal {
  int target = 0;      ///< or 0, for the best that the time gives
  double seconds = 0;  ///< or 0, for no end
};

/// The width of a hunt's rounds: the power of two that finds the target most often for the work, as
/// far as the time and the machine's `beam_memory` allow. It reads no clock, so that every shard
/// and every resumed hunt chooses the same.
std::size_t hunt_width(const Engine& engine, const Recipe& recipe, const Puzzle& puzzle,
                       HuntGoal goal);

/// About the core-seconds of one round, on a processor of today.
double nominal_round_seconds(const Puzzle& puzzle, std::size_t width);

}  // namespace e2lab
