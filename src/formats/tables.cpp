#include "src/formats/tables.hpp"

#include <algorithm>

#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

constexpr int binary_grey = 0xFFFF;

bool is_data_field(std::string_view field) {
  return field.find_first_not_of("0123456789/-") == std::string_view::npos;
}

bool is_binary_word(std::string_view field) {
  return field.size() == 16 && field.find_first_not_of("01") == std::string_view::npos;
}

}  // namespace

int Row::whole(std::size_t index, int least, int most) const {
  const auto number = to_number<int>(fields[index]);
  if (!number || *number < least || *number > most) {
    refuse("line {}: field {} must be a whole number from {} to {}, not '{}'", line, index + 1,
           least, most, excerpt(fields[index]));
  }
  return *number;
}

std::vector<Row> table_rows(const std::vector<Line>& lines) {
  std::vector<Row> rows;
  for (const auto& [number, text] : lines) {
    Row row{number, split(text.substr(0, std::min(text.find('#'), text.find("//"))), " \t,;\"")};
    if (row.fields.empty() || row.fields[0].find_first_not_of('-') == std::string_view::npos)
      continue;
    // A title may hold numbers, but a row with one mistyped field is mostly numbers.
    const bool title =
        2 * std::ranges::count_if(row.fields, is_data_field) <= std::ssize(row.fields) &&
        row.fields[0] != "ntiles:";
    if (!title || (!rows.empty() && rows.back().fields.size() > 2)) rows.push_back(std::move(row));
  }
  return rows;
}

Grid take_size_header(std::vector<Row>& rows) {
  if (rows[0].fields.size() > 2) return {};
  const Row header = rows[0];
  rows.erase(rows.begin());
  const bool counts = header.fields[0] == "ntiles:";
  const int last = header.whole(header.fields.size() - 1, min_side, max_side * max_side);
  // No board has as many pieces as its side, so a lone number may be either.
  if (counts || (header.fields.size() == 1 && (last > max_side || last == std::ssize(rows)))) {
    if (last != std::ssize(rows))
      refuse("line {} promises {} pieces, but there are {}", header.line, last, rows.size());
    return {};
  }
  const Grid grid{header.whole(0, min_side, max_side * max_side), last};
  at_place(fmt::format("line {}", header.line), [&] { grid.validate(); });
  if (grid.cells() != std::ssize(rows)) {
    refuse("line {} gives a {}x{} board, which needs {} pieces, but there are {}", header.line,
           grid.width, grid.height, grid.cells(), rows.size());
  }
  return grid;
}

bool is_binary_row(const Row& row) { return std::ranges::any_of(row.fields, is_binary_word); }

Puzzle read_binary_csv(std::vector<Row> rows) {
  Puzzle puzzle{{}, take_size_header(rows)};
  if (puzzle.grid == Grid{})
    refuse("binary CSV must begin with a line that gives the board's side");
  std::vector<int> words;
  for (const Row& row : rows) {
    const std::size_t fields = row.fields.size();
    if (fields != 4 && fields != 7 && fields != 10)
      refuse("line {} has {} fields; binary CSV has 4, 7 or 10", row.line, fields);
    for (std::size_t side = 0; side < 4; ++side) {
      if (!is_binary_word(row.fields[side]))
        refuse("line {}: '{}' is not 16 binary digits", row.line, excerpt(row.fields[side]));
      words.push_back(to_number<int>(row.fields[side], 2).value());
      if (words.back() != binary_grey && words.back() > max_colour)
        refuse("line {}: colour {} is past the limit of {}", row.line, words.back(), max_colour);
    }
    if (fields == 4) continue;
    const int cell = row.whole(4, 0, puzzle.grid.width - 1) +
                     puzzle.grid.width * row.whole(5, 0, puzzle.grid.height - 1);
    const int turns = row.whole(6, 0, 3);
    if (cell != 0 || turns != 0)
      puzzle.pins.push_back({cell, code_of(static_cast<int>(words.size()) / 4 - 1, turns)});
  }
  const int shift = std::ranges::count(words, 0) > 0 ? 1 : 0;  // where the zero word is a colour
  puzzle.pieces.resize(rows.size());
  for (std::size_t i = 0; i < words.size(); ++i)
    puzzle.pieces[i / 4][i % 4] = words[i] == binary_grey ? grey : words[i] + shift;
  return puzzle;
}

std::string binary_csv(const Puzzle& puzzle) {
  const Grid grid = puzzle.grid;
  if (grid.width != grid.height)
    refuse("binary CSV cannot describe a {}x{} board; use instance JSON", grid.width, grid.height);
  std::vector<Pin> pin_of(puzzle.pieces.size());
  for (const Pin& pin : puzzle.pins) {
    if (pin.cell == 0 && rotation_of(pin.code) == 0)
      refuse("binary CSV cannot pin cell 0 at rotation 0; use instance JSON");
    pin_of[piece_of(pin.code)] = pin;
  }
  std::string text = std::to_string(grid.width);
  for (std::size_t piece = 0; piece < pin_of.size(); ++piece) {
    text += '\n';
    for (const Colour colour : puzzle.pieces[piece])
      text += fmt::format("{:016b},", colour == grey ? binary_grey : colour);
    text += fmt::format("{},{},{}", pin_of[piece].cell % grid.width,
                        pin_of[piece].cell / grid.width, rotation_of(pin_of[piece].code));
  }
  return text;
}

bool is_grid_row(const Row& row) {
  return row.fields.size() > 1 && row.fields[0].find('/') != std::string_view::npos;
}

Document read_grid(const std::vector<Row>& rows) {
  Document document;
  const Grid grid =
      document.grid = {static_cast<int>(rows[0].fields.size()), static_cast<int>(rows.size())};
  grid.validate();
  for (const Row& row : rows) {
    if (std::ssize(row.fields) != grid.width)
      refuse("line {} has {} cells, but line {} has {}", row.line, row.fields.size(), rows[0].line,
             grid.width);
  }
  for (const Row& row : rows) {
    for (const std::string_view field : row.fields) {
      if (field == "---/-") {
        document.codes.push_back(no_piece);
        continue;
      }
      const std::size_t slash = field.find('/');
      const int id = to_number<int>(field.substr(0, slash)).value_or(0);
      const int turns = slash == std::string_view::npos
                            ? -1
                            : to_number<int>(field.substr(slash + 1)).value_or(-1);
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
