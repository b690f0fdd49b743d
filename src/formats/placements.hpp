#pragma once

#include "src/formats/document.hpp"
#include "src/formats/table.hpp"

namespace e2lab {

/// A board or some clues as an entry for each piece, reduced to columns of numbers.
struct PlacementTable {
  enum class Told : std::uint8_t { nothing, by_header, by_hand };
  struct Entry {
    int line;
    int index;  ///< its piece or its cell, where no column gives that
    std::vector<int> values;
    std::optional<Sides> shown;  ///< the sides as placed, if the table has them too
  };

  /// `Role::unused` where nothing tells the role.
  Columns columns;
  Told told = Told::nothing;
  std::vector<Entry> entries;
  int length = 0;  ///< with the entries that place nothing
};

/// Whether a table has the look of one.
bool lists_placements(const FieldTable& table, const ReadOptions& options);
/// Those that `--columns` or else its header names for that; perhaps none.
Columns placement_columns(const FieldTable& table, const ReadOptions& options);
/// `given` is empty if nothing tells the columns.
std::shared_ptr<PlacementTable> placements_in(std::vector<Row> rows, Columns given,
                                              PlacementTable::Told told);
/// With its size, if a line gives that.
Document read_placement_table(const FieldTable& table, const ReadOptions& options);

/// The board that a table means. The file's evidence chooses among the readings: the rim, the
/// table's own sides and the seams. If more than one board is left, and no convention chooses, it
/// refuses.
Board read_placements(const PlacementTable& table, const Puzzle& puzzle,
                      const ReadOptions& options);

/// The pins that a piece list gives as `row column piece turn`, or as `--columns` says. The rim
/// tells which way they all turn.
std::vector<Pin> read_hints(const std::vector<Row>& rows, const Puzzle& puzzle,
                            const ReadOptions& options);

}  // namespace e2lab
