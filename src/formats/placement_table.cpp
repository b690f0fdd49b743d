#include "src/formats/placements.hpp"

#include <algorithm>

#include "src/puzzle/cell_names.hpp"
#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

using Told = PlacementTable::Told;

/// Capitals with X for grey, or small letters with a for grey.
std::optional<Sides> lettered_sides(std::string_view field) {
  const std::string_view letters =
      field >= "a" ? "abcdefghijklmnopqrstuvwxyz" : "XABCDEFGHIJKLMNOPQRSTUVWYZ";
  if (field.size() != 4 || field.find_first_not_of(letters) < 4) return std::nullopt;
  Sides sides{};
  for (int side = 0; side < 4; ++side) sides[side] = letters.find(field[side]);
  return sides;
}

}  // namespace

Columns placement_columns(const FieldTable& table, const ReadOptions& options) {
  // `--columns` may be meant for another file of the command.
  const Columns& by_hand = options.placement_columns;
  const Row& first = table.rows[0];
  const bool on_a_side = first.fits(by_hand) && table.header.size() == by_hand.size() &&
                         table.header[by_hand.find(Role::turn)].role <= Role::left;
  if (first.fits(by_hand) && !on_a_side) return by_hand;
  return table.header.place_pieces() && !first.fits(options.piece_columns) ? table.header
                                                                           : Columns();
}

bool lists_placements(const FieldTable& table, const ReadOptions& options) {
  const std::span rows = table.rows;
  if (table.counts.size() > 1) return false;
  if (!placement_columns(table, options).empty()) return true;
  if (!table.header.empty()) return table.header.side_order().empty();
  if (rows[0].numbers() < 2) return false;
  if (row_named(rows[0].fields[0]) || cell_named(rows[0].fields[0])) return true;
  const std::size_t count = rows[0].fields.size();
  if (count > 4 ||
      std::ranges::any_of(rows, [&](const Row& row) { return row.fields.size() != count; }))
    return false;
  if (count < 4) return rows[0].cells().size() < 4 || rows[0].cells().back().empty();
  // Colours repeat, and pieces hardly do.
  for (std::size_t column = 0; column < count; ++column) {
    if (distinct_in(rows, column) * 8 >= rows.size() * 7) return true;
  }
  return false;
}

std::shared_ptr<PlacementTable> placements_in(std::vector<Row> rows, Columns given, Told told) {
  if (!given.empty()) fit_to_columns(rows, given);
  require_equal_rows(rows);
  given.resize(rows[0].fields.size());
  auto table = std::make_shared<PlacementTable>(PlacementTable{.told = told});
  for (const Row& row : rows) {
    PlacementTable::Entry entry{row.line, table->length++};
    // A piece that is not on the board, or an empty cell, has nothing or dashes for its numbers.
    const auto lacks = [&](Role role) {
      return given.find(role) >= 0 &&
             row.fields[given.find(role)].find_first_not_of('-') == std::string_view::npos;
    };
    if (lacks(Role::turn) && (lacks(Role::piece) || lacks(Role::cell) || lacks(Role::row)))
      continue;
    Columns columns;
    for (std::size_t i = 0; i < given.size(); ++i) {
      const std::string_view field = row.fields[i];
      const Role role = given[i].role;
      const bool open = told == Told::nothing;
      const auto shown = role == Role::unused ? lettered_sides(field) : std::nullopt;
      if (shown) entry.shown = shown;
      if (shown || role <= Role::left || (role == Role::unused && !open)) continue;
      if (const auto cell = cell_named(join_words(field, ""));
          cell && (open || role == Role::cell)) {
        columns.insert(columns.end(), {{Role::row, 0, false}, {Role::column, 0}});
        entry.values.insert(entry.values.end(), {cell->row, cell->column});
      } else if (const auto letter = row_named(field); letter && (open || role == Role::row)) {
        columns.push_back({Role::row, 0, false});
        entry.values.push_back(*letter);
      } else {
        columns.push_back(given[i]);
        entry.values.push_back(row.whole(i, -360, max_side * max_side));
      }
    }
    if (table->entries.empty()) table->columns = columns;
    if (columns != table->columns)
      refuse("line {} gives its place in another way than line {}", row.line,
             table->entries[0].line);
    table->entries.push_back(std::move(entry));
  }
  return table;
}

Document read_placement_table(const FieldTable& table, const ReadOptions& options) {
  Grid grid;
  // A lone number may be the side, or may count the lines.
  if (table.counts.size() == 1 && table.counts[0].fields.size() == 2)
    grid = {table.counts[0].whole(0, min_side, max_side),
            table.counts[0].whole(1, min_side, max_side)};
  Columns given = placement_columns(table, options);
  if (given.empty()) given = table.header.empty() ? options.placement_columns : table.header;
  const Told told = given.empty()                        ? Told::nothing
                    : given == options.placement_columns ? Told::by_hand
                                                         : Told::by_header;
  return {.grid = grid, .placements = placements_in(table.rows, given, told)};
}

}  // namespace e2lab
