#pragma once

#include <vector>

#include "src/puzzle/puzzle.hpp"

namespace e2lab {

/// The empty cells of `board` in lines across its shorter side, and those of the last `tail` lines
/// crosswise, so that the breaks gather in a corner. `turn` chooses the first corner: bit 0 mirrors
/// along the lines, bit 1 starts from the far end, and bit 2 takes a square board by columns.
std::vector<int> fill_order(Grid grid, const Board& board, int tail, int turn);

/// The turn that begins nearest to the pieces of `board`. Ending against them would force breaks.
int turn_beside(Grid grid, const Board& board);

}  // namespace e2lab
