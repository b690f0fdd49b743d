#pragma once

#include <string>
#include <vector>

#include "src/puzzle/puzzle.hpp"

// The canonical scorer and legality check. They are plain on purpose: every published result
// passes through them, and every fast path is tested against them.

namespace e2lab {

/// Neighbouring pairs whose facing sides are equal and not grey.
int score(Grid grid, const Edges& edges);

/// No board scores more: each matched seam takes two sides of one colour.
int score_bound(const Puzzle& puzzle);

/// The same for the boards that have the pieces of `start`, and so its breaks.
int score_bound(const Puzzle& puzzle, const Board& start);

/// Coloured sides that face outward.
int rim_faults(Grid grid, const Edges& edges);

struct Seam {
  int cell = 0;
  int side = 0;  ///< right or down
};

/// The seams between two placed pieces that do not score.
std::vector<Seam> breaks(Grid grid, const Edges& edges);

/// The cells with at least that many breaks, but for the pins.
std::vector<int> broken_cells(const Puzzle& puzzle, const Board& board, int least);

/// The breaks that each ring answers for: inside it, and against the ring around it.
std::vector<int> breaks_by_ring(Grid grid, const Edges& edges);

/// A sentence for each coloured side that faces outward.
std::vector<std::string> rim_problems(Grid grid, const Edges& edges);

/// A sentence for each piece used twice and each pin out of place. Empty cells are no fault here,
/// unless pinned.
std::vector<std::string> piece_problems(const Puzzle& puzzle, const Board& board);

/// Complete, each piece once, pins in place, grey on every outward side.
bool is_legal(const Puzzle& puzzle, const Board& board);

}  // namespace e2lab
