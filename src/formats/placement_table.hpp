#pragma once

#include "src/formats/document.hpp"
#include "src/formats/table.hpp"

namespace e2lab {

/// A board or some clues as a line for each piece, reduced to columns of numbers.
struct PlacementTable {
  /// `by_hand` may be empty.
  PlacementTable(const FieldTable& table, const Columns& by_hand);

  enum class Told : std::uint8_t { nothing, by_header, by_hand };

  /// `Role::unused` where nothing tells the role.
  Columns columns;
  std::vector<std::vector<int>> values;  ///< by column
  Told told = Told::nothing;
  Grid grid;  ///< if a line gives it
  /// The sides as placed, if the table has them too.
  Edges shown;
};

/// Whether a table has the look of one.
bool lists_placements(const FieldTable& table, const ReadOptions& options);

}  // namespace e2lab
