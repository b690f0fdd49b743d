#include "src/formats/placement_table.hpp"

#include <algorithm>
#include <set>
#include <span>

#include "src/formats/cell_names.hpp"
#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

std::optional<CellName> cell_in(std::string_view field) {
  std::string name(field);
  std::erase(name, ' ');
  return cell_named(name);
}

bool has_size_line(const std::vector<Row>& rows) {
  return rows.size() > 1 && rows[0].fields.size() <= 2 &&
         rows[0].fields.size() < rows[1].fields.size();
}

bool fits(const Columns& columns, const Row& row) {
  return !columns.empty() &&
         (row.fields.size() == columns.size() || row.cells().size() == columns.size());
}

}  // namespace

bool lists_placements(const FieldTable& table, const ReadOptions& options) {
  const std::span rows = std::span(table.rows).subspan(has_size_line(table.rows) ? 1 : 0);
  if (!table.header.empty()) return table.header.place_pieces();
  if (fits(options.placement_columns, rows[0]) && rows[0].fields.size() != 4) return true;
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
    std::set<std::string_view> values;
    for (const Row& row : rows) values.insert(row.fields[column]);
    if (values.size() * 8 >= rows.size() * 7) return true;
  }
  return false;
}

PlacementTable::PlacementTable(const FieldTable& table, const Columns& by_hand) {
  std::vector<Row> rows = table.rows;
  if (has_size_line(rows)) {
    const Row& header = rows[0];
    const int last = header.whole(header.fields.size() - 1, 1, max_side * max_side);
    // A lone number may be the side, or may count the lines.
    if (header.fields.size() == 2) grid = {header.whole(0, min_side, max_side), last};
    rows.erase(rows.begin());
  }
  Columns given = by_hand.empty() ? table.header : by_hand;
  told = !by_hand.empty() ? Told::by_hand : given.empty() ? Told::nothing : Told::by_header;
  if (given.empty()) given.resize(rows[0].fields.size());
  if (told != Told::nothing) fit_to_columns(rows, given);
  for (const Row& row : rows) {
    if (row.fields.size() != given.size())
      refuse("line {} has {} fields, but line {} has {}", row.line, row.fields.size(), rows[0].line,
             given.size());
  }

  for (std::size_t i = 0; i < given.size(); ++i) {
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
    if (role == Role::unused && std::ranges::all_of(rows, [&](const Row& row) {
          return lettered_sides(row.fields[i]).has_value();
        })) {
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
}

}  // namespace e2lab
