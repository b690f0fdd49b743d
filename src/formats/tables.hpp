#pragma once

#include "src/formats/document.hpp"

// The formats that are rows of fields: binary CSV and piece/rotation grids.

namespace e2lab {

struct Row {
  int line;
  std::vector<std::string_view> fields;

  /// Refuses a field that is not a whole number in that range.
  [[nodiscard]] int whole(std::size_t index, int least, int most) const;
};

/// Splits at blanks, commas and semicolons. Titles before the first row are dropped.
std::vector<Row> table_rows(const std::vector<Line>& lines);

/// Removes the header, `N`, `W H` or `ntiles: N`, and returns the size that it gives, if any.
Grid take_size_header(std::vector<Row>& rows);

bool is_binary_row(const Row& row);
Puzzle read_binary_csv(std::vector<Row> rows);
/// Refuses what the format cannot say: a rectangle, or a pin on cell 0 at rotation 0.
std::string binary_csv(const Puzzle& puzzle);

bool is_grid_row(const Row& row);
Document read_grid(const std::vector<Row>& rows);
std::string piece_grid(Grid grid, const Board& board);

}  // namespace e2lab
