#pragma once

#include <span>

#include "src/formats/columns.hpp"
#include "src/formats/source.hpp"
#include "src/puzzle/puzzle.hpp"

// Text as rows of fields, which is how piece lists, placements and grids all come.

namespace e2lab {

/// Also if a spreadsheet wrote it as 3.0 or 3E+00.
std::optional<int> whole_number(std::string_view field);

/// The four colours in a field that holds a whole piece, as XXAC or 0-0-1-3 does; or else none.
std::vector<std::string_view> sides_in(std::string_view field);

struct Row {
  int line;
  /// Parted by blanks or punctuation, so never empty; unless they are `cells`.
  std::vector<std::string_view> fields;
  std::string_view text;

  /// The fields as a spreadsheet has them, if commas, semicolons, tabs or bars part them: with
  /// blanks inside, and perhaps empty.
  [[nodiscard]] std::vector<std::string_view> cells() const;
  /// How many of its fields are whole numbers.
  [[nodiscard]] int numbers() const;
  [[nodiscard]] bool fits(const Columns& columns) const;
  /// Refuses a field that is not a whole number in that range.
  [[nodiscard]] int whole(std::size_t index, int least, int most) const;
};

struct FieldTable {
  /// Drops titles, rules and footers. Refuses more rows than any puzzle needs.
  explicit FieldTable(const std::vector<Line>& lines);

  /// The first rows, if they are too short for entries: they give the size, or other counts.
  std::vector<Row> counts;
  std::vector<Row> rows;
  /// From a header with a name for each field, if it makes sense of the table.
  Columns header;
  /// From any title that names the four sides.
  std::string side_order;
};

/// Refuses a size that is outside the limits, or that has not `pieces` cells.
void require_size(Grid grid, std::size_t pieces);

void require_equal_rows(std::span<const Row> rows);

/// How many different fields a column has.
std::size_t distinct_in(std::span<const Row> rows, std::size_t column);

/// Makes each row's fields those of `columns`, or refuses the first row that has other ones.
void fit_to_columns(std::vector<Row>& rows, const Columns& columns);

}  // namespace e2lab
