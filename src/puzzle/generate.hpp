#pragma once

#include "src/puzzle/puzzle.hpp"

namespace e2lab {

struct SolvedPuzzle {
  Puzzle puzzle;
  Board solution;
};

/// About as many colours as make a puzzle of that size hard, and at most the official 22.
int usual_colours(Grid grid);

/// Colours the seams of a board evenly, cuts it up, and shuffles and turns the pieces. As in the
/// official set, the seams inside the frame have colours of their own.
SolvedPuzzle generate_puzzle(Grid grid, int colours, int pins, std::uint64_t seed);

}  // namespace e2lab
