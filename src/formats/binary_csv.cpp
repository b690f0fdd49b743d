#include "src/formats/binary_csv.hpp"

#include <algorithm>

#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

constexpr int binary_grey = 0xFFFF;

bool is_binary_word(std::string_view field) {
  return field.size() == 16 && field.find_first_not_of("01") == std::string_view::npos;
}

}  // namespace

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
      refuse("binary CSV cannot pin A1 at rotation 0; use instance JSON");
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

}  // namespace e2lab
