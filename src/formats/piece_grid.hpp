#pragma once

#include "src/formats/document.hpp"
#include "src/formats/table.hpp"

// A board as rows of `id/rotation`.

namespace e2lab {

bool is_grid_row(const Row& row);
/// All on one line, it has the puzzle's size or is a square.
Document read_grid(const std::vector<Row>& rows, const ReadOptions& options);
/// Refuses rows that are such a grid without its rotations.
void refuse_grid_of_ids(const std::vector<Row>& rows);
std::string piece_grid(Grid grid, const Board& board);

}  // namespace e2lab
