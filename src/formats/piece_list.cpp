#include "src/formats/piece_list.hpp"

#include <algorithm>
#include <set>
#include <span>

#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

/// The rows of a piece list, as its headers are taken off them.
class PieceRows {
 public:
  PieceRows(const FieldTable& table, const ReadOptions& options) : rows_(table.rows) {
    take_headers();
    if (rows_.empty()) refuse("it has a header, but no pieces");
    set.by_hand = !options.piece_columns.empty();
    Columns columns = set.by_hand ? options.piece_columns : table.header;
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
  std::vector<Pin> pins;

 private:
  [[nodiscard]] bool lone_number(std::size_t row) const {
    return row < rows_.size() && rows_[row].fields.size() == 1 && !lettered(rows_[row]);
  }
  static bool lettered(const Row& row) { return lettered_sides(row.fields.back()).has_value(); }

  /// The cells of the rows from `first` on, without the columns that are empty in all of them. On a
  /// narrow board one side may be grey throughout, so `least` columns stay.
  [[nodiscard]] std::vector<std::vector<std::string_view>> filled_cells(std::size_t first,
                                                                        std::size_t least) const {
    std::vector<std::vector<std::string_view>> all;
    std::set<std::size_t> filled;
    for (const Row& row : std::span(rows_).subspan(first)) {
      const std::vector<std::string_view>& cells = all.emplace_back(row.cells());
      for (std::size_t column = 0; column < cells.size(); ++column) {
        if (!cells[column].empty()) filled.insert(column);
      }
    }
    for (std::size_t column = 0; filled.size() < least; ++column) filled.insert(column);
    for (std::vector<std::string_view>& cells : all) {
      std::vector<std::string_view> kept;
      for (auto column = filled.begin(); column != filled.end() && *column < cells.size(); ++column)
        kept.push_back(cells[*column]);
      cells = std::move(kept);
    }
    return all;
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
    if (first.fields[0] == "p" && first.fields.size() >= 4) {
      take(1, {side(2), side(3)});
    } else if (lone_number(0) && lone_number(1)) {
      take_hints(side(0));
    } else if (first.fields.size() == 4 && rows_.size() > 1 &&
               filled_cells(1, 5).front().size() == 5 &&
               std::int64_t{number(0)} * number(1) == std::ssize(rows_) - 1) {
      take(1, {side(1), side(0)});
      set.stated_order = "rdlu";
      least_columns_ = 5;
    } else if (first.fields.size() <= 2 && !lettered(first) && !has_blank_greys(first)) {
      set.grid = take_size_header(rows_);
      // A header with the side alone is the mark of the university course files.
      if (first.fields.size() == 1 && set.grid != Grid{}) set.usual_order = "udlr";
    }
  }

  /// A corner piece with two blanks for grey looks like a line `W H`.
  [[nodiscard]] bool has_blank_greys(const Row& first) const {
    const auto blanks =
        std::ranges::count_if(rows_, [&](const Row& row) { return row.fields.size() < 4; });
    const auto area = [&] {
      return std::int64_t{whole_number(first.fields[0]).value_or(0)} *
             whole_number(first.fields.back()).value_or(0);
    };
    return filled_cells(0, 4).front().size() == 4 && blanks >= 4 && area() != std::ssize(rows_) - 1;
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
      pins.push_back({(row.whole(0, 1, side) - 1) * side + row.whole(1, 1, side) - 1,
                      code_of(row.whole(2, 1, side * side) - 1, row.whole(3, 0, 3))});
    }
    take(first + hints, {side, side});
  }

  [[nodiscard]] std::size_t distinct_in(std::size_t column) const {
    std::set<std::string_view> values;
    for (const Row& row : rows_) values.insert(row.fields[column]);
    return values.size();
  }

  /// Four sides, and perhaps an id: the column without repeats.
  Columns guess_columns() {
    const auto by_count = [](const Row& row) { return row.fields.size(); };
    const std::size_t most = std::ranges::max(rows_, {}, by_count).fields.size();
    const bool letters = lettered(rows_[0]);
    // Pieces with blanks for grey are the rim's: at least four of them.
    const auto fewer =
        std::ranges::count_if(rows_, [&](const Row& row) { return row.fields.size() < most; });
    const auto cells = filled_cells(0, least_columns_);
    if ((fewer >= 4 || most < 4) && !letters && (cells[0].size() == 4 || cells[0].size() == 5) &&
        std::ranges::all_of(cells,
                            [&](const auto& row) { return row.size() == cells[0].size(); })) {
      for (std::size_t row = 0; row < rows_.size(); ++row) rows_[row].fields = cells[row];
    }
    const std::size_t count = rows_[0].fields.size();
    const std::size_t sides = letters ? 1 : 4;
    for (const Row& row : rows_) {
      if (row.fields.size() == count && count >= sides && count <= sides + 1) continue;
      refuse(
          "line {} has {} fields; every piece needs four colours, or every piece an id and four "
          "colours. "
          "Name any other columns with --columns",
          row.line, row.fields.size());
    }
    Columns columns(count, {Role::up});
    if (count > sides) {
      std::size_t id = 0;
      for (std::size_t column = 1; column < count && !letters; ++column)
        id = distinct_in(column) > distinct_in(id) ? column : id;
      columns[id].role = Role::piece;
    }
    return columns;
  }

  void read_pieces(const Columns& columns) {
    const auto count = static_cast<int>(rows_.size());
    int id = columns.find(Role::piece);
    // A column of names numbers nothing.
    if (id >= 0 && std::ranges::none_of(rows_, [&](const Row& row) {
          return whole_number(row.fields[id]).has_value();
        }))
      id = -1;
    const bool has_zero = id >= 0 && std::ranges::any_of(rows_, [&](const Row& row) {
                            return whole_number(row.fields[id]) == 0;
                          });
    const int base = id < 0 ? 0 : columns[id].base.value_or(has_zero ? 0 : 1);
    set.numbers.resize(count);
    std::vector<bool> seen(count);
    const bool letters = lettered(rows_[0]) && columns.size() <= 2;
    for (const Row& row : rows_) {
      const auto piece =
          id >= 0 ? row.whole(id, base, count - 1 + base) - base : &row - rows_.data();
      if (seen[piece]) refuse("line {}: id {} is given twice", row.line, piece + base);
      seen[piece] = true;
      if (letters) {
        const auto sides = lettered_sides(row.fields.back());
        if (!sides)
          refuse("line {}: '{}' is not four letters", row.line, excerpt(row.fields.back()));
        std::ranges::copy(*sides, set.numbers[piece].begin());
        continue;
      }
      for (std::size_t i = 0, side = 0; i < columns.size(); ++i) {
        if (columns[i].role <= Role::left)
          set.numbers[piece][side++] = row.fields[i].empty() ? -1 : row.whole(i, -1, max_colour);
      }
    }
  }

  std::vector<Row> rows_;
  std::size_t least_columns_ = 4;
};

}  // namespace

Puzzle read_piece_list(const FieldTable& table, const ReadOptions& options) {
  const PieceRows rows(table, options);
  Puzzle puzzle = rows.set.puzzle(options);
  puzzle.pins = rows.pins;
  return puzzle;
}

bool lists_a_set(const FieldTable& table, const ReadOptions& options) {
  try {
    return PieceRows(table, options).set.is_sound();
  } catch (const InputError&) {
    return false;
  }
}

std::string piece_list(const Puzzle& puzzle) {
  std::string text = fmt::format("{} {}", puzzle.grid.width, puzzle.grid.height);
  for (const auto& [up, right, down, left] : puzzle.pieces)
    text += fmt::format("\n{} {} {} {}", up, right, down, left);
  return text;
}

}  // namespace e2lab
