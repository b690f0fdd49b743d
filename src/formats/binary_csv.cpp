#include "src/formats/binary_csv.hpp"

#include <algorithm>

#include "src/formats/piece_set.hpp"
#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

bool is_binary_word(std::string_view field) {
  return field.size() == 16 && field.find_first_not_of("01") == std::string_view::npos;
}

}  // namespace

bool is_binary_row(const Row& row) { return std::ranges::any_of(row.fields, is_binary_word); }

Puzzle read_binary_csv(std::vector<Row> rows) {
  PieceSet set{.grid = take_size_header(rows), .all_stated = true};
  const int side = set.grid.width;
  if (side == 0) refuse("binary CSV must begin with a line that gives the board's side");
  for (const Row& row : rows) {
    const std::size_t fields = row.fields.size();
    if (fields != 4 && fields != 7 && fields != 10)
      refuse("line {} has {} fields; binary CSV has 4, 7 or 10", row.line, fields);
    PieceSet::Piece piece{fmt::format("line {}", row.line)};
    for (std::size_t i = 0; i < 4; ++i) {
      if (!is_binary_word(row.fields[i]))
        refuse("line {}: '{}' is not 16 binary digits", row.line, excerpt(row.fields[i]));
      piece.numbers[i] = to_number<int>(row.fields[i], 2).value();
    }
    const int cell =
        fields == 4 ? 0 : row.whole(4, 0, side - 1) + side * row.whole(5, 0, set.grid.height - 1);
    const int turns = fields == 4 ? 0 : row.whole(6, 0, 3);
    if (cell != 0 || turns != 0)
      set.pins.push_back({cell, code_of(static_cast<int>(set.pieces.size()), turns)});
    set.pieces.push_back(piece);
  }
  return set.puzzle({});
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
      text += fmt::format("{:016b},", colour == grey ? max_grey : colour);
    text += fmt::format("{},{},{}", pin_of[piece].cell % grid.width,
                        pin_of[piece].cell / grid.width, rotation_of(pin_of[piece].code));
  }
  return text;
}

}  // namespace e2lab
