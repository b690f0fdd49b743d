#include "src/formats/piece_grid.hpp"

#include <cmath>
#include <set>

#include "src/formats/placements.hpp"
#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {

bool is_grid_row(const Row& row) {
  return row.fields.size() > 1 && row.fields[0].find_first_of("0123456789-") == 0 &&
         row.fields[0].find_first_of("/:") < row.fields[0].size() - 1;
}

Document read_grid(const std::vector<Row>& rows, const ReadOptions& options) {
  Grid grid{static_cast<int>(rows[0].fields.size()), static_cast<int>(rows.size())};
  if (grid.height == 1) {
    const auto side = static_cast<int>(std::sqrt(grid.width));
    if (grid.width != options.expected.cells() && grid.width != side * side)
      refuse("its {} cells on one line make neither a square nor a board of --puzzle", grid.width);
    grid = grid.width == options.expected.cells() ? options.expected : Grid{side, side};
  }
  grid.validate();
  require_equal_rows(rows);
  Columns columns = Columns::parse("piece:1,turn");
  if (const Columns& by_hand = options.placement_columns; by_hand.size() == 2)
    columns[1] = by_hand[by_hand.find(Role::turn)];
  std::vector<Row> cells;
  for (const Row& row : rows) {
    for (const std::string_view field : row.fields) {
      if (cells.emplace_back(Row{row.line, split(field, "/:")}).fields.size() != 2)
        refuse("line {}: '{}' is not id/rotation", row.line, excerpt(field));
    }
  }
  return {.grid = grid, .placements = placements_in(cells, columns, PlacementTable::Told::by_hand)};
}

void refuse_grid_of_ids(const std::vector<Row>& rows) {
  const auto cells = std::ssize(rows) * std::ssize(rows[0].fields);
  std::set<int> ids;
  for (const Row& row : rows) {
    for (const std::string_view field : row.fields) {
      const auto id = whole_number(field);
      if (id ? *id > cells || !ids.insert(*id).second : !field.starts_with("--")) return;
    }
  }
  if (rows.size() > 2 && ids.size() > 8)
    refuse("it is a grid of piece numbers, but the turns are missing; write each cell as id/turn");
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
