#pragma once

#include "src/formats/document.hpp"
#include "src/formats/table.hpp"

// A board as rows of `id/rotation`.

namespace e2lab {

bool is_grid_row(const Row& row);
/// All on one line, it is `expected` or a square.
Document read_grid(const std::vector<Row>& rows, Grid expected);
std::string piece_grid(Grid grid, const Board& board);

}  // namespace e2lab
