#pragma once

#include "src/puzzle/puzzle.hpp"

namespace e2lab {

/// Roughly the placements that a search for a solution tries, from the shares of the colours alone,
/// after Brendan Owen's count of partial boards. It takes microseconds, and may be off a
/// thousandfold.
double rough_nodes_to_solve(const Puzzle& puzzle, Board board);

}  // namespace e2lab
