#pragma once

#include "src/puzzle/puzzle.hpp"

// The official set and its clues, under any colour numbering, rotation and order of the pieces.

namespace e2lab {

bool is_official(const Puzzle& puzzle);

/// The five clues in the puzzle's own colours; an empty board for any other set of pieces.
Edges official_clues(const Puzzle& puzzle);

/// How many of them hold.
int clues_held(const Puzzle& puzzle, const Edges& edges);

}  // namespace e2lab
