#include "src/formats/placements.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "src/puzzle/cell_names.hpp"
#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

std::optional<CellName> cell_in(std::string_view field) {
  return cell_named(fmt::format("{}", fmt::join(split(field, " "), "")));
}

/// Without the line that may give the size.
std::span<const Row> entry_rows(const FieldTable& table) {
  const std::span rows = table.rows;
  const std::size_t first = rows[0].fields.size();
  return rows.subspan(rows.size() > 1 && first <= 2 && first < rows[1].fields.size() ? 1 : 0);
}

}  // namespace

Columns placement_columns(const FieldTable& table, const ReadOptions& options) {
  // `--columns` may be meant for another file of the command.
  const Columns& by_hand = options.placement_columns;
  const Row& first = entry_rows(table)[0];
  const bool on_a_side = first.fits(by_hand) && table.header.size() == by_hand.size() &&
                         table.header[by_hand.find(Role::turn)].role <= Role::left;
  if (first.fits(by_hand) && !on_a_side) return by_hand;
  return table.header.place_pieces() && !first.fits(options.piece_columns) ? table.header
                                                                           : Columns();
}

bool lists_placements(const FieldTable& table, const ReadOptions& options) {
  const std::span rows = entry_rows(table);
  if (!placement_columns(table, options).empty()) return true;
  if (!table.header.empty()) return table.header.side_order().empty();
  if (row_named(rows[0].fields[0]) ? rows[0].fields[0] != "p"
                                   : cell_in(rows[0].fields[0]).has_value())
    return true;
  const std::size_t count = rows[0].fields.size();
  if (count < 2 || count > 4 || lettered_sides(rows[0].fields.back())) return false;
  if (std::ranges::any_of(rows, [&](const Row& row) { return row.fields.size() != count; }))
    return false;
  if (count < 4) return rows[0].cells().size() < 4 || rows[0].cells().back().empty();
  // Colours repeat, and pieces hardly do.
  for (std::size_t column = 0; column < count; ++column) {
    if (distinct_in(rows, column) * 8 >= rows.size() * 7) return true;
  }
  return false;
}

Document read_placement_table(const FieldTable& table, const ReadOptions& options) {
  using Told = PlacementTable::Told;
  const auto placements = std::make_shared<PlacementTable>();
  auto& [columns, values, told, entries, length, shown] = *placements;
  Grid grid;
  std::vector<Row> rows(entry_rows(table).begin(), entry_rows(table).end());
  // A lone number may be the side, or may count the lines.
  if (const Row& size = table.rows[0]; rows.size() < table.rows.size() && size.fields.size() == 2)
    grid = {size.whole(0, min_side, max_side), size.whole(1, min_side, max_side)};
  Columns given = placement_columns(table, options);
  if (given.empty()) given = table.header.empty() ? options.placement_columns : table.header;
  if (!given.empty()) {
    told = given.text() == options.placement_columns.text() ? Told::by_hand : Told::by_header;
    fit_to_columns(rows, given);
  }
  require_equal_rows(rows);
  given.resize(rows[0].fields.size());
  // A list of all the pieces has no place and no turn for those that are not on the board.
  const int place = std::max(given.find(Role::cell), given.find(Role::row));
  const auto is_unplaced = [&](const Row& row) {
    return place >= 0 && row.fields[place].empty() && row.fields[given.find(Role::turn)].empty();
  };
  for (const Row& row : rows) {
    if (!is_unplaced(row)) entries.push_back({row.line, length});
    ++length;
  }
  std::erase_if(rows, is_unplaced);

  for (std::size_t i = 0; i < given.size() && !rows.empty(); ++i) {
    const auto read = [&](std::string_view kind, const auto& parse) {
      std::vector<std::remove_cvref_t<decltype(*parse(""))>> column;
      for (const Row& row : rows) {
        const auto value = parse(row.fields[i]);
        if (!value)
          refuse("line {}: field {} must be {}, not '{}'", row.line, i + 1, kind,
                 excerpt(row.fields[i]));
        column.push_back(*value);
      }
      return column;
    };
    const std::string_view first = rows[0].fields[i];
    const Role role = given[i].role;
    const bool open = told == Told::nothing;
    const auto lettered = [&](const Row& row) { return lettered_sides(row.fields[i]).has_value(); };
    if (role == Role::unused && std::ranges::all_of(rows, lettered)) {
      shown = read("four letters", lettered_sides);
    } else if (role <= Role::left || (role == Role::unused && !open)) {
      continue;
    } else if ((open || role == Role::cell) && cell_in(first)) {
      columns.insert(columns.end(), {{Role::row, 0, false}, {Role::column, 0}});
      values.resize(values.size() + 2);
      for (const CellName& cell : read("a cell such as H8", cell_in)) {
        values[values.size() - 2].push_back(cell.row);
        values.back().push_back(cell.column);
      }
    } else if ((open || role == Role::row) && row_named(first)) {
      columns.push_back({Role::row, 0, false});
      values.push_back(read("a row's letter", row_named));
    } else {
      columns.push_back(given[i]);
      values.push_back(read("a whole number", whole_number));
    }
  }
  return {.grid = grid, .placements = placements};
}

}  // namespace e2lab
