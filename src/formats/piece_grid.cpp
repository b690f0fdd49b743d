#include "src/formats/piece_grid.hpp"

#include <cmath>

#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

Grid size_of(const std::vector<Row>& rows, Grid expected) {
  const auto fields = static_cast<int>(rows[0].fields.size());
  if (rows.size() > 1) return {fields, static_cast<int>(rows.size())};
  if (fields == expected.cells()) return expected;
  const auto side = static_cast<int>(std::lround(std::sqrt(fields)));
  if (side * side != fields)
    refuse("its {} cells are on one line, and make neither a square nor a board of --puzzle",
           fields);
  return {side, side};
}

}  // namespace

bool is_grid_row(const Row& row) {
  return row.fields.size() > 1 && row.fields[0].find_first_of("0123456789-") == 0 &&
         row.fields[0].find_first_of("/:") < row.fields[0].size() - 1;
}

Document read_grid(const std::vector<Row>& rows, Grid expected) {
  Document document;
  const Grid grid = document.grid = size_of(rows, expected);
  grid.validate();
  for (const Row& row : rows) {
    if (row.fields.size() != rows[0].fields.size())
      refuse("line {} has {} cells, but line {} has {}", row.line, row.fields.size(), rows[0].line,
             grid.width);
  }
  for (const Row& row : rows) {
    for (const std::string_view field : row.fields) {
      if (field == "---/-" || field == "---:-") {
        document.codes.push_back(no_piece);
        continue;
      }
      const std::size_t mark = field.find_first_of("/:");
      const int id = to_number<int>(field.substr(0, mark)).value_or(0);
      const int turns =
          mark == std::string_view::npos ? -1 : to_number<int>(field.substr(mark + 1)).value_or(-1);
      if (id < 1 || id > grid.cells() || turns < 0 || turns > 3) {
        refuse(
            "line {}: '{}' is not id/r with r from 0 to 3 and id from 1 to {}, for this {}x{} grid",
            row.line, excerpt(field), grid.cells(), grid.width, grid.height);
      }
      document.codes.push_back(code_of(id - 1, turns));
    }
  }
  return document;
}

std::string piece_grid(Grid grid, const Board& board) {
  std::string text;
  for (int cell = 0; cell < grid.cells(); ++cell) {
    if (cell > 0) text += cell % grid.width == 0 ? '\n' : ' ';
    text += board[cell] == no_piece
                ? "---/-"
                : fmt::format("{:3}/{}", piece_of(board[cell]) + 1, rotation_of(board[cell]));
  }
  return text;
}

}  // namespace e2lab
