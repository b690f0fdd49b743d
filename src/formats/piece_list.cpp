#include "src/formats/piece_list.hpp"

#include <algorithm>
#include <set>

#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

/// The rows of a piece list, as its headers are taken off them.
class PieceRows {
 public:
  PieceRows(const FieldTable& table, const ReadOptions& options) : rows_(table.rows) {
    if (table.header.empty() && options.piece_columns.empty() && rows_.back().fields.size() > 4)
      drop_remarks();
    take_headers();
    if (rows_.empty()) refuse("it has a header, but no pieces");
    Columns columns = options.piece_columns;
    if (!options.placement_columns.side_order().empty() && rows_[0].fits(options.placement_columns))
      columns = options.placement_columns;
    if (!columns.empty() && !options.sides.empty() && options.sides != columns.side_order())
      refuse("--sides says {}, but --columns says {}", options.sides, columns.side_order());
    if (columns.empty()) columns = table.header;
    if (columns.empty()) {
      if (!table.side_order.empty()) set.stated_order = table.side_order;
      columns = guess_columns();
    } else {
      fit_to_columns(rows_, columns);
      set.stated_order = columns.side_order();
    }
    read_pieces(columns);
  }

  PieceSet set;

 private:
  [[nodiscard]] bool lone_number(std::size_t row) const {
    return row < rows_.size() && rows_[row].fields.size() == 1 && !lettered(rows_[row]);
  }
  static bool lettered(const Row& row) { return lettered_sides(row.fields.back()).has_value(); }

  /// A last column of words.
  void drop_remarks() {
    const auto has_remark = [](const Row& row) {
      return row.fields.size() > 2 &&
             row.fields.back().find_first_of("0123456789") == std::string_view::npos;
    };
    if (!std::ranges::all_of(rows_, has_remark)) return;
    for (Row& row : rows_) {
      row.text = {row.text.begin(), row.fields.back().begin()};
      row.fields.pop_back();
    }
  }

  /// Drops `count` rows, of which the first gives this size.
  void take(std::size_t count, Grid grid) {
    const Row header = rows_[0];
    rows_.erase(rows_.begin(), rows_.begin() + static_cast<std::ptrdiff_t>(count));
    require_size(header, set.grid = grid, rows_.size());
  }

  void take_headers() {
    const Row first = rows_[0];
    const auto side = [&](std::size_t index) { return first.whole(index, min_side, max_side); };
    const auto number = [&](std::size_t index) {
      return whole_number(first.fields[index]).value_or(0);
    };
    const bool has_area =
        first.fields.size() > 1 && std::int64_t{number(0)} * number(1) == std::ssize(rows_) - 1;
    if (first.fields[0] == "p" && first.fields.size() >= 4) {
      take(1, {side(2), side(3)});
    } else if (lone_number(0) && lone_number(1)) {
      take_hints(side(0));
    } else if (first.fields.size() == 4 && has_area && distinct_in(rows_, 0) + 1 >= rows_.size()) {
      take(1, {side(1), side(0)});
      set.stated_order = "rdlu";
      least_columns_ = 5;
    } else if (first.fields.size() <= 2 && !lettered(first)) {
      // A corner piece with two blanks for grey looks like a line `W H`.
      const auto is_short = [](const Row& row) { return row.fields.size() < 4; };
      if (has_area || first.fields.size() == 1 || first.cells().size() < 4 ||
          std::ranges::count_if(rows_, is_short) < 4)
        set.grid = take_size_header(rows_);
    }
  }

  /// The side, the colours, perhaps the number of hints, and then `row column piece turn` for each.
  void take_hints(int side) {
    const std::size_t hints = lone_number(2) ? rows_[2].whole(0, 0, side * side) : 0;
    const std::size_t first = lone_number(2) ? 3 : 2;
    if (first + hints > rows_.size())
      refuse("line {} promises {} hints, but the file ends before them", rows_[2].line, hints);
    for (const Row& row : std::span(rows_).subspan(first, hints)) {
      if (row.fields.size() != 4)
        refuse("line {}: a hint is its row, column, piece and turn", row.line);
      set.pins.push_back({(row.whole(0, 1, side) - 1) * side + row.whole(1, 1, side) - 1,
                          code_of(row.whole(2, 1, side * side) - 1, row.whole(3, 0, 3))});
    }
    take(first + hints, {side, side});
  }

  /// An empty field is grey, unless its whole column is empty. On a narrow board one side may be
  /// grey throughout, so some such columns may have to stay.
  void restore_empty_fields() {
    std::set<std::size_t> kept;
    for (const Row& row : rows_) {
      const std::vector<std::string_view> cells = row.cells();
      for (std::size_t column = 0; column < cells.size(); ++column) {
        if (!cells[column].empty()) kept.insert(column);
      }
    }
    for (std::size_t column = 0; kept.size() < least_columns_; ++column) kept.insert(column);
    for (Row& row : rows_) {
      const std::vector<std::string_view> cells = row.cells();
      if (row.fields.size() >= kept.size() || cells.size() <= *kept.rbegin()) continue;
      row.fields.clear();
      for (const std::size_t column : kept) row.fields.push_back(cells[column]);
    }
  }

  /// Four sides, and perhaps an id: the column without repeats.
  Columns guess_columns() {
    const bool letters = lettered(rows_[0]);
    if (!letters) restore_empty_fields();
    const std::size_t count = rows_[0].fields.size();
    const std::size_t sides = letters ? 1 : 4;
    require_equal_rows(rows_);
    if (count != sides && count != sides + 1)
      refuse(
          "line {} has {} fields, where a piece has four colours and perhaps an id; name any "
          "others with --columns",
          rows_[0].line, count);
    Columns columns(count, {Role::up});
    std::size_t id = 0;
    for (std::size_t column = 1; column < count && !letters; ++column)
      id = distinct_in(rows_, column) > distinct_in(rows_, id) ? column : id;
    if (count > sides) columns[id].role = Role::piece;
    return columns;
  }

  void read_pieces(const Columns& columns) {
    const auto count = static_cast<int>(rows_.size());
    int id = columns.find(Role::piece);
    std::set<std::optional<int>> ids;
    for (const Row& row : rows_) ids.insert(id < 0 ? std::nullopt : whole_number(row.fields[id]));
    if (!*ids.rbegin()) id = -1;  // a column of names numbers nothing
    const int base = id < 0 ? 0 : columns[id].base.value_or(ids.contains(0) ? 0 : 1);
    set.pieces.resize(count);
    const bool letters = lettered(rows_[0]) && columns.size() <= 2;
    for (const Row& row : rows_) {
      const auto piece =
          id >= 0 ? row.whole(id, base, count - 1 + base) - base : &row - rows_.data();
      auto& [place, numbers] = set.pieces[piece];
      if (!place.empty()) refuse("line {}: id {} is on {} too", row.line, piece + base, place);
      place = fmt::format("line {}", row.line);
      if (letters) {
        const auto sides = lettered_sides(row.fields.back());
        if (!sides)
          refuse("line {}: '{}' is not four letters", row.line, excerpt(row.fields.back()));
        std::ranges::copy(*sides, numbers.begin());
        continue;
      }
      for (std::size_t i = 0, side = 0; i < columns.size(); ++i) {
        if (columns[i].role <= Role::left)
          numbers[side++] = row.fields[i].empty() ? -1 : row.whole(i, -1, max_grey);
      }
    }
  }

  std::vector<Row> rows_;
  std::size_t least_columns_ = 4;
};

}  // namespace

Puzzle read_piece_list(const FieldTable& table, const ReadOptions& options) {
  return PieceRows(table, options).set.puzzle(options);
}

bool is_minizinc(std::string_view text) {
  return text.find("[|") != std::string_view::npos && text.find('=') < text.find("[|");
}

Puzzle read_minizinc(const std::vector<Line>& lines, const ReadOptions& options) {
  PieceSet set;
  for (const Line& line : lines) {
    for (const std::string_view part : split(line.text.substr(0, line.text.find('%')), ";|")) {
      const Row row{line.number, split(part, " \t,=[]")};
      const std::string name = row.fields.size() == 2 ? lower_case(row.fields[0]) : "";
      if (name == "h" || name == "height") set.grid.height = row.whole(1, min_side, max_side);
      if (name == "w" || name == "width") set.grid.width = row.whole(1, min_side, max_side);
      if (row.fields.empty() || part.find('=') != std::string_view::npos) continue;
      if (row.fields.size() != 4)
        refuse("line {}: '{}' is not four colours", row.line, excerpt(part));
      set.pieces.push_back({fmt::format("line {}", row.line)});
      for (int i = 0; i < 4; ++i) set.pieces.back().numbers[i] = row.whole(i, -1, max_grey);
    }
  }
  if (set.grid.cells() == 0) set.grid = {};
  return set.puzzle(options);
}

bool lists_a_set(const FieldTable& table, const ReadOptions& options) {
  try {
    return (table.header.empty() || !table.header.side_order().empty()) &&
           PieceRows(table, options).set.is_sound(options);
  } catch (const InputError&) {
    return false;
  }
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

}  // namespace e2lab
