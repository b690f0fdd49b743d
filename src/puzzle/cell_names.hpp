#pragma once

#include <optional>

#include "src/puzzle/puzzle.hpp"

// Cells as players name them: rows from A, columns from 1. `Grid::describe` writes them.

namespace e2lab {

/// From 0 for "A"; row 26 is "AA". In either case.
std::optional<int> row_named(std::string_view letters);

struct CellName {
  int row;
  int column;
};
std::optional<CellName> cell_named(std::string_view name);

/// Reads cells and rectangles such as "A1:D5,H8". Returns each cell once, in order.
std::vector<int> cells_named(Grid grid, std::string_view list);

}  // namespace e2lab
