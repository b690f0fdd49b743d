#include "src/formats/placement_readings.hpp"

#include <algorithm>
#include <cmath>

namespace e2lab {
namespace {

/// The sets of roles that make a board. Without a piece or a place, the lines' order gives it.
std::vector<std::vector<Role>> layouts(bool whole_board) {
  using enum Role;
  std::vector<std::vector<Role>> all = {{piece, row, column, turn}, {piece, cell, turn}};
  if (whole_board) all.insert(all.end(), {{piece, turn}, {cell, turn}, {row, column, turn}});
  return all;
}

bool in_degrees(const std::vector<int>& values) {
  return std::ranges::all_of(values,
                             [](int value) { return value % 90 == 0 && std::abs(value) <= 360; });
}

/// The details that fit a column's values.
std::vector<ColumnUse> details(const ColumnUse& column, const std::vector<int>& values, Grid grid) {
  const auto [least, most] = std::ranges::minmax(values);
  std::vector<ColumnUse> fitting;
  if (column.role == Role::turn) {
    for (int way = 0;
         way < 8 && (in_degrees(values) || (least >= 0 && most <= 4 && most - least < 4)); ++way) {
      const ColumnUse::Turning turning{way < 4, way % 4};
      if (column.turning.value_or(turning) == turning)
        fitting.push_back({Role::turn, {}, {}, turning});
    }
    return fitting;
  }
  const int count = column.role == Role::row      ? grid.height
                    : column.role == Role::column ? grid.width
                                                  : grid.cells();
  for (const int base : {0, 1}) {
    if (least < base || most >= base + count || column.base.value_or(base) != base) continue;
    for (const bool from_bottom : {false, true}) {
      if (column.role == Role::row ? column.from_bottom.value_or(from_bottom) == from_bottom
                                   : !from_bottom)
        fitting.push_back({column.role, base, from_bottom});
    }
  }
  return fitting;
}

std::optional<PlacementReading> read_as(const PlacementTable& table, const Columns& columns,
                                        const Puzzle& puzzle) {
  const Grid grid = puzzle.grid;
  PlacementReading reading{columns, Board(grid.cells(), no_piece)};
  const bool placed = columns.find(Role::cell) >= 0 || columns.find(Role::row) >= 0;
  const int unit = in_degrees(table.values[columns.find(Role::turn)]) ? 90 : 1;
  for (int line = 0; line < std::ssize(table.values[0]); ++line) {
    int piece = line;
    int cell = placed ? 0 : line;
    int turns = 0;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const auto& [role, base, from_bottom, turning] = columns[i];
      const int value = table.values[i][line] - base.value_or(0);
      if (role == Role::piece) piece = value;
      if (role == Role::cell || role == Role::column) cell += value;
      if (role == Role::row)
        cell += grid.width * (from_bottom.value_or(false) ? grid.height - 1 - value : value);
      if (turning) turns = ((turning->clockwise ? value : -value) / unit + turning->offset) & 3;
    }
    if (reading.board[cell] != no_piece) return std::nullopt;
    reading.board[cell] = code_of(piece, turns);
    if (!table.shown.empty() && table.shown[line] != puzzle.sides(reading.board[cell]))
      ++reading.unlike_shown;
  }
  return reading;
}

/// Tries each detail of the columns from `next` on.
void add_readings(const PlacementTable& table, const Puzzle& puzzle, Columns columns,
                  std::size_t next, std::vector<PlacementReading>& readings) {
  if (next < columns.size()) {
    for (const ColumnUse& column : details(columns[next], table.values[next], puzzle.grid)) {
      Columns chosen = columns;
      chosen[next] = column;
      add_readings(table, puzzle, chosen, next + 1, readings);
    }
    return;
  }
  // Nobody counts rows from 0 and columns from 1.
  const int row = columns.find(Role::row);
  const int column = columns.find(Role::column);
  if (row >= 0 && !table.columns[row].base && !table.columns[column].base &&
      columns[row].base != columns[column].base)
    return;
  if (auto reading = read_as(table, columns, puzzle)) readings.push_back(*std::move(reading));
}

}  // namespace

std::vector<PlacementReading> placement_readings(const PlacementTable& table,
                                                 const Puzzle& puzzle) {
  std::vector<PlacementReading> readings;
  if (table.values.empty()) return readings;
  for (std::vector<Role>& roles : layouts(std::ssize(table.values[0]) == puzzle.grid.cells())) {
    if (roles.size() != table.columns.size()) continue;
    do {
      Columns columns = table.columns;
      bool fits = true;
      for (std::size_t i = 0; i < roles.size(); ++i) {
        fits = fits && (columns[i].role == Role::unused || columns[i].role == roles[i]);
        columns[i].role = roles[i];
      }
      if (fits) add_readings(table, puzzle, columns, 0, readings);
    } while (std::ranges::next_permutation(roles).found);
  }
  return readings;
}

}  // namespace e2lab
