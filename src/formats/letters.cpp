#include "src/formats/letters.hpp"

#include <algorithm>

#include "src/puzzle/score.hpp"
#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

Edges lettered_edges(std::string_view letters) {
  Edges edges(letters.size() / 4);
  for (std::size_t i = 0; i < 4 * edges.size(); ++i)
    edges[i / 4][i % 4] = static_cast<Colour>(letters[i] - 'a');
  return edges;
}

/// A line's letters, without blanks between cells; empty if it is anything else.
std::string letters_in(const Line& line) {
  const std::vector<std::string_view> words = split(line.text, " \t,;\"");
  std::string letters;
  for (const std::string_view word : words) {
    if (words.size() > 1 && word.size() != 4) return {};
    letters += word;
  }
  const auto all = [&](char first) {
    return std::ranges::all_of(letters,
                               [&](char letter) { return letter >= first && letter < first + 26; });
  };
  return !line.comment && (all('a') || all('A')) ? lower_case(letters) : "";
}

}  // namespace

std::optional<Grid> size_of_letters(std::string_view letters) {
  std::optional<Grid> square;
  std::vector<Grid> grey_rimmed;
  for (int width = min_side; width <= max_side; ++width) {
    const Grid grid{width, static_cast<int>(letters.size()) / 4 / width};
    if (std::ssize(letters) != 4 * grid.cells() || grid.height < min_side || grid.height > max_side)
      continue;
    if (grid.width == grid.height) square = grid;
    if (rim_faults(grid, lettered_edges(letters)) == 0) grey_rimmed.push_back(grid);
  }
  if (grey_rimmed.empty() || std::ranges::count(grey_rimmed, square) > 0) return square;
  return grey_rimmed.size() == 1 ? std::optional(grey_rimmed[0]) : std::nullopt;
}

bool is_whole_board(std::string_view letters) {
  const auto grid = is_letters(letters) ? size_of_letters(letters) : std::nullopt;
  const Edges edges = grid ? lettered_edges(letters) : Edges();
  return grid && rim_faults(*grid, edges) == 0 && std::ranges::count(edges, Sides{}) == 0;
}

std::optional<Document> read_lines_of_letters(const std::vector<Line>& lines,
                                              const ReadOptions& options) {
  std::vector<std::string> rows;
  std::ranges::transform(lines, std::back_inserter(rows), letters_in);
  const std::size_t longest = std::ranges::max(rows, {}, &std::string::size).size();
  if (longest < 8) return std::nullopt;
  // A shorter line is a title or a word, unless it is long or makes a wrapped board whole.
  std::string letters;
  for (const std::string& row : rows) {
    if (row.size() == longest || (!letters.empty() && !is_whole_board(letters) &&
                                  (row.size() >= 16 || is_whole_board(letters + row))))
      letters += row;
  }
  if (!is_letters(letters)) return std::nullopt;
  // Lines that only happen to be even are no rows of the board.
  const Grid by_rows{static_cast<int>(longest / 4), static_cast<int>(letters.size() / longest)};
  const bool in_rows = std::ssize(letters) == 4 * by_rows.cells() && by_rows.height > 1 &&
                       std::max(by_rows.width, by_rows.height) <= max_side &&
                       !is_whole_board(letters);
  return read_letters(letters, in_rows ? by_rows : Grid{}, options);
}

Document read_letters(std::string_view letters, Grid grid, const ReadOptions& options) {
  if (const std::size_t bad = letters.find_first_not_of("abcdefghijklmnopqrstuvwxyz");
      bad < letters.size())
    refuse("letter {} of board_edges, at '{}', is not one of a to z", bad + 1,
           excerpt(letters.substr(bad, 8)));
  const bool sized = grid != Grid{};
  if (!sized)
    grid = options.expected != Grid{} ? options.expected : size_of_letters(letters).value_or(grid);
  if (grid == Grid{})
    refuse("its {} letters, four for each cell, tell no size; it is cut short, or needs --puzzle",
           letters.size());
  grid.validate();
  if (std::ssize(letters) != 4 * grid.cells())
    refuse("it has {} letters where {} needs {}", letters.size(),
           sized ? fmt::format("a {}x{} board", grid.width, grid.height) : "the puzzle",
           4 * grid.cells());
  return {.grid = grid, .edges = lettered_edges(letters)};
}

std::string letters_of(const Edges& edges) {
  std::string letters;
  letters.reserve(4 * edges.size());
  for (const Sides& sides : edges) {
    for (const Colour colour : sides) {
      if (colour > max_letter_colour)
        refuse("letters carry at most {} colours, and this board has colour {}", max_letter_colour,
               colour);
      letters += static_cast<char>('a' + colour);
    }
  }
  return letters;
}

}  // namespace e2lab
