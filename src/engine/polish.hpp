#pragma once

#include "src/engine/engine.hpp"
#include "src/engine/polish_regions.hpp"

namespace e2lab {

struct Polished {
  Board board;
  int score = 0;
  /// The largest windows of `board` that hold a break and that no other fill betters, those with
  /// most breaks first.
  std::vector<Window> proved;
  /// Every square of up to this side is proved so; 0 if none is.
  int proved_side = 0;
  /// No board of the puzzle scores more.
  bool optimal = false;
};

/// Improves a legal board, perhaps a partial one, by searches over its regions, with ever more
/// effort, until the time is spent or the machine is hurried. Only a better board replaces it.
Polished polish(const Machine& machine, const Puzzle& puzzle, Board board, double seconds,
                std::uint64_t seed);

}  // namespace e2lab
