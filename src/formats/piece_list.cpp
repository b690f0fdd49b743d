#include "src/formats/piece_list.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "src/formats/placements.hpp"
#include "src/util/error.hpp"

namespace e2lab {
namespace {

using Rows = std::span<const Row>;

/// What a header says of that many pieces: the side of a square, a width and a height, or their
/// number, which is given as a height of 1. Its 0s and 1s are switches, and tell no size.
Grid size_in_header(Rows header, std::ptrdiff_t pieces) {
  std::vector<int> numbers;
  for (const Row& row : header) {
    for (const std::string_view field : row.fields) {
      if (const int number = whole_number(field).value_or(0); number >= min_side)
        numbers.push_back(std::min(number, 9999));
    }
  }
  if (numbers.empty()) return {};
  const int first = numbers[0];
  if (first == pieces || (numbers.size() == 1 && first > max_side)) return {first, 1};
  const bool square = first * first == pieces || numbers.size() == 1 || header.size() > 2;
  return {first, square ? first : numbers[1]};
}

/// Empty if the header leaves it open. Refuses a header that the pieces contradict.
Grid confirmed_size(Rows header, std::ptrdiff_t pieces) {
  const Grid size = size_in_header(header, pieces);
  if (size.height == 1 && size.width != pieces)
    refuse("line {} promises {} pieces, but there are {}", header[0].line, size.width, pieces);
  if (size.height <= 1) return {};
  at_place(fmt::format("line {}", header[0].line), [&] { require_size(size, pieces); });
  return size;
}

/// An empty field is grey, unless its whole column is empty. On a narrow board one side may be
/// grey throughout, so some such columns may have to stay.
void restore_empty_fields(std::vector<Row>& rows, std::size_t least_columns) {
  std::set<std::size_t> kept;
  for (const Row& row : rows) {
    const std::vector<std::string_view> cells = row.cells();
    for (std::size_t column = 0; column < cells.size(); ++column) {
      if (!cells[column].empty()) kept.insert(column);
    }
  }
  for (std::size_t column = 0; kept.size() < least_columns; ++column) kept.insert(column);
  for (Row& row : rows) {
    const std::vector<std::string_view> cells = row.cells();
    if (row.fields.size() >= kept.size() || cells.size() <= *kept.rbegin()) continue;
    row.fields.clear();
    for (const std::size_t column : kept) row.fields.push_back(cells[column]);
  }
}

/// Four sides, perhaps an id, which is the column with the fewest repeats, and perhaps a remark.
Columns guess_columns(const std::vector<Row>& rows) {
  require_equal_rows(rows);
  Columns columns(rows[0].fields.size(), {Role::up});
  const auto no_colour = [](const Row& row) {
    return row.numbers() > 1 && !whole_number(row.fields.back());
  };
  const auto filled = [](const Row& row) { return !row.fields.back().empty(); };
  if (columns.size() > 4 && std::ranges::all_of(rows, no_colour) &&
      std::ranges::any_of(rows, filled))
    columns.pop_back();
  if (columns.size() != 4 && columns.size() != 5)
    refuse(
        "line {} has {} fields, where a piece has four colours and perhaps an id; name any others "
        "with --columns",
        rows[0].line, rows[0].fields.size());
  std::size_t id = 0;
  for (std::size_t column = 1; column < columns.size(); ++column)
    id = distinct_in(rows, column) > distinct_in(rows, id) ? column : id;
  if (columns.size() == 5) columns[id].role = Role::piece;
  return columns;
}

/// By their ids, from 0 or 1, if a column has such.
std::map<int, const Row*> in_order(Rows rows, const Columns& columns) {
  const int id = columns.find(Role::piece);
  std::set<std::optional<int>> ids;
  for (const Row& row : rows) ids.insert(id < 0 ? std::nullopt : whole_number(row.fields[id]));
  const bool numbered = ids.rbegin()->has_value();
  const int base = numbered ? columns[id].base.value_or(ids.contains(0) ? 0 : 1) : 0;
  std::map<int, const Row*> ordered;
  for (const Row& row : rows) {
    const int piece = numbered ? row.whole(id, base, base + rows.size() - 1) : row.line;
    if (const Row* first = ordered.emplace(piece, &row).first->second; first != &row)
      refuse("line {}: id {} is on line {} too", row.line, piece, first->line);
  }
  return ordered;
}

/// Rows, taken as the hints that the header promises and then the pieces.
struct PieceList {
  PieceList(Rows header, Rows rest, const FieldTable& table, const ReadOptions& options) {
    const bool counts_hints = header.size() == 3 && header[2].fields.size() == 1;
    const auto first = rest.begin() + (counts_hints ? header[2].whole(0, 0, rest.size() - 1) : 0);
    hints.assign(rest.begin(), first);
    std::vector<Row> rows(first, rest.end());
    set.grid = confirmed_size(header, std::ssize(rows));
    // `height,width,rim colours,inner colours` goes with lines of `id,right,down,left,up`.
    const bool height_first = header.size() == 1 && header[0].fields.size() == 4 &&
                              whole_number(header[0].fields[0]) == set.grid.width &&
                              distinct_in(rows, 0) == rows.size();
    if (height_first) std::swap(set.grid.width, set.grid.height);

    Columns columns = options.piece_columns;
    if (!options.placement_columns.side_order().empty() && rows[0].fits(options.placement_columns))
      columns = options.placement_columns;
    if (!columns.empty() && !options.sides.empty() && options.sides != columns.side_order())
      refuse("--sides says {}, but --columns says {}", options.sides, columns.side_order());
    if (columns.empty()) columns = table.header;
    if (columns.empty()) {
      set.stated_order = table.side_order.empty() && height_first ? "rdlu" : table.side_order;
      restore_empty_fields(rows, height_first ? 5 : 4);
      columns = guess_columns(rows);
    } else {
      set.stated_order = columns.side_order();
      fit_to_columns(rows, columns);
    }
    for (std::size_t i = 0, side = 0; i < columns.size(); ++i) {
      if (columns[i].role <= Role::left) set.side_fields[side++] = i;
    }
    for (const auto& [id, row] : in_order(rows, columns))
      set.add(fmt::format("line {}", row->line), row->fields);
  }

  PieceSet set;
  std::vector<Row> hints;
};

/// A first row that is as long as a piece is still the header, if it gives the size of the others
/// and their colours pair up no worse without it.
PieceList list_in(const FieldTable& table, const ReadOptions& options) {
  const Rows rows = table.rows;
  const auto odd_colours = [&](std::size_t header) {
    try {
      return PieceList(rows.first(header), rows.subspan(header), table, options).set.odd_colours();
    } catch (const InputError&) {
      return max_colour;
    }
  };
  const auto others = std::ssize(rows) - 1;
  if (table.counts.empty() && others > 0 &&
      size_in_header(rows.first(1), others).cells() == others &&
      odd_colours(0) >= std::max(1, odd_colours(1)))
    return {rows.first(1), rows.subspan(1), table, options};
  return {table.counts, rows, table, options};
}

}  // namespace

Puzzle read_piece_list(const FieldTable& table, const ReadOptions& options) {
  const PieceList list = list_in(table, options);
  Puzzle puzzle = list.set.puzzle(options);
  if (!list.hints.empty()) puzzle.pins = read_hints(list.hints, puzzle, options);
  return puzzle;
}

bool lists_a_set(const FieldTable& table, const ReadOptions& options) {
  try {
    // One mistyped side leaves two colours odd.
    return (table.header.empty() || !table.header.side_order().empty()) &&
           list_in(table, options).set.odd_colours() <= 2;
  } catch (const InputError&) {
    return false;
  }
}

std::optional<Puzzle> read_binary_csv(const FieldTable& table) {
  const auto in_binary = [](const Row& row) {
    return std::ranges::count_if(row.fields, is_binary);
  };
  if (std::ranges::none_of(table.rows, in_binary)) return std::nullopt;
  const Grid grid = confirmed_size(table.counts, std::ssize(table.rows));
  if (grid == Grid{}) refuse("binary CSV must begin with a line that gives the board's side");
  PieceSet set{.grid = grid, .all_stated = true};
  for (const Row& row : table.rows) {
    if (in_binary(row) != 4 || row.fields.size() % 3 != 1)
      refuse("line {}: a piece is four words of 16 binary digits, and perhaps x,y,rotation",
             row.line);
    if (row.fields.size() > 4) {
      const int cell =
          row.whole(4, 0, grid.width - 1) + grid.width * row.whole(5, 0, grid.height - 1);
      const int turns = row.whole(6, 0, 3);
      if (cell != 0 || turns != 0) set.pins.push_back({cell, code_of(set.places.size(), turns)});
    }
    set.add(fmt::format("line {}", row.line), row.fields);
  }
  return set.puzzle({});
}

std::optional<Puzzle> read_minizinc(std::string_view text, const ReadOptions& options) {
  if (text.find("[|") == std::string_view::npos || text.find('=') > text.find("[|"))
    return std::nullopt;
  PieceSet set;
  for (const Line& line : content_lines(text)) {
    for (const std::string_view part : split(line.text.substr(0, line.text.find('%')), ";|")) {
      const Row row{line.number, split(part, " \t,=[]")};
      const std::string name = row.fields.size() == 2 ? lower_case(row.fields[0]) : "";
      if (name == "h" || name == "height") set.grid.height = row.whole(1, min_side, max_side);
      if (name == "w" || name == "width") set.grid.width = row.whole(1, min_side, max_side);
      if (row.fields.empty() || part.find('=') != std::string_view::npos) continue;
      if (row.fields.size() != 4)
        refuse("line {}: '{}' is not four colours", row.line, excerpt(part));
      set.add(fmt::format("line {}", row.line), row.fields);
    }
  }
  if (set.grid.cells() == 0) set.grid = {};
  return set.puzzle(options);
}

std::string piece_list(const Puzzle& puzzle) {
  std::string text = fmt::format("{} {}", puzzle.grid.width, puzzle.grid.height);
  for (const auto& [up, right, down, left] : puzzle.pieces)
    text += fmt::format("\n{} {} {} {}", up, right, down, left);
  std::string named = "# up right down left\n" + text;
  try {
    return read_piece_list(FieldTable(lines_of(text)), {}).pieces == puzzle.pieces ? text : named;
  } catch (const InputError&) {
    return named;
  }
}

std::string binary_csv(const Puzzle& puzzle) {
  const Grid grid = puzzle.grid;
  if (grid.width != grid.height)
    refuse("binary CSV cannot describe a {}x{} board; use instance JSON", grid.width, grid.height);
  std::vector<Pin> pin_of(puzzle.pieces.size());
  for (const Pin& pin : puzzle.pins) {
    if (pin.cell == 0 && rotation_of(pin.code) == 0)
      refuse("binary CSV cannot pin A1 at rotation 0; use instance JSON");
    pin_of[piece_of(pin.code)] = pin;
  }
  std::string text = std::to_string(grid.width);
  for (std::size_t piece = 0; piece < pin_of.size(); ++piece) {
    text += '\n';
    for (const Colour colour : puzzle.pieces[piece])
      text += fmt::format("{:016b},", colour == grey ? 0xFFFF : colour);
    text += fmt::format("{},{},{}", pin_of[piece].cell % grid.width,
                        pin_of[piece].cell / grid.width, rotation_of(pin_of[piece].code));
  }
  return text;
}

}  // namespace e2lab
