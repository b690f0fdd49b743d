#pragma once

#include "src/formats/placement_table.hpp"

namespace e2lab {

/// One way to understand a table of placements.
struct PlacementReading {
  Columns columns;  ///< with every detail set
  Board board;
  /// The lines whose own sides are not those of the piece that this reading places.
  int unlike_shown = 0;
};

/// Every choice of roles, bases, row direction and turning that the table leaves open, and that
/// puts each line in a cell of its own.
std::vector<PlacementReading> placement_readings(const PlacementTable& table, const Puzzle& puzzle);

}  // namespace e2lab
