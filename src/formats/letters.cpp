#include "src/formats/letters.hpp"

#include <algorithm>

#include "src/puzzle/score.hpp"
#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

Grid size_for_letters(const Edges& edges, Grid expected) {
  const auto cells = static_cast<int>(edges.size());
  if (expected.cells() == cells) return expected;
  std::vector<Grid> fitting;
  for (int width = min_side; width <= max_side; ++width) {
    const Grid grid{width, cells / width};
    if (grid.cells() != cells || grid.height < min_side || grid.height > max_side) continue;
    const bool grey_rim = rim_faults(grid, edges) == 0;
    if (grey_rim && grid.width == grid.height) return grid;
    if (grey_rim || grid.width == grid.height)
      fitting.insert(grey_rim ? fitting.begin() : fitting.end(), grid);
  }
  if (fitting.empty() || (fitting.size() > 1 && rim_faults(fitting[1], edges) == 0)) {
    refuse(
        "the size of a board of {} letters cannot be told; it may be cut short, or needs --puzzle",
        4 * cells);
  }
  return fitting[0];
}

/// A line's letters, without blanks between cells; empty if it is anything else.
std::string letters_in(const Line& line) {
  const std::vector<std::string_view> words = split(line.text, " \t");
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

bool is_whole_board(std::string_view letters) {
  if (!is_letters(letters) || letters.size() % 4 != 0 ||
      letters.size() > std::size_t{4} * max_side * max_side)
    return false;
  Edges edges(letters.size() / 4);
  for (std::size_t i = 0; i < letters.size(); ++i)
    edges[i / 4][i % 4] = static_cast<Colour>(letters[i] - 'a');
  for (int width = min_side; width <= max_side; ++width) {
    const Grid grid{width, static_cast<int>(edges.size()) / width};
    if (grid.height >= min_side && grid.cells() == std::ssize(edges) &&
        rim_faults(grid, edges) == 0)
      return std::ranges::count(edges, Sides{}) == 0;
  }
  return false;
}

std::optional<Document> read_lines_of_letters(const std::vector<Line>& lines,
                                              const ReadOptions& options) {
  constexpr std::size_t most_lines = 1024;
  std::vector<std::string> rows;
  for (auto line = lines.begin(); line != lines.end() && rows.size() < most_lines; ++line) {
    if (std::string letters = letters_in(*line); !letters.empty())
      rows.push_back(std::move(letters));
  }
  if (rows.empty()) return std::nullopt;
  // A shorter line before the longest is a title. One after them is a wrapped line's end, or a
  // word.
  const std::size_t longest = std::ranges::max(rows, {}, &std::string::size).size();
  if (longest < 8) return std::nullopt;
  const auto is_short = [&](const std::string& row) { return row.size() < longest; };
  rows.erase(rows.begin(), std::ranges::find_if_not(rows, is_short));
  if (const auto boards = std::ranges::count_if(rows, is_whole_board); boards > 1)
    refuse("it holds {} boards; give one", boards);
  const auto last = std::ranges::find_if(rows, is_short);
  if (std::ranges::any_of(last, rows.end(), std::not_fn(is_short)))
    refuse("its lines of letters differ in length: row {} has {}, and not {}",
           last - rows.begin() + 1, last->size(), longest);
  const std::string even = join({rows.begin(), last}, "");
  if (last != rows.end() && (last->size() >= 16 || is_whole_board(even + *last)) &&
      !is_whole_board(even))
    return read_letters(even + *last, {}, options);
  if (last - rows.begin() == 1)
    return is_letters(even) ? std::optional(read_letters(even, {}, options)) : std::nullopt;

  const Grid by_rows{static_cast<int>(longest / 4), static_cast<int>(last - rows.begin())};
  if (longest % 4 != 0 || std::max(by_rows.width, by_rows.height) > max_side)
    return read_letters(even, {}, options);
  Document document = read_letters(even, by_rows, options);
  // Lines that only happen to be even are no rows.
  return rim_faults(by_rows, document.edges) > 0 && is_whole_board(even)
             ? read_letters(even, {}, options)
             : document;
}

Document read_letters(std::string_view letters, Grid grid, const ReadOptions& options) {
  if (grid != Grid{}) {
    grid.validate();
    if (std::ssize(letters) != 4 * std::ptrdiff_t{grid.cells()}) {
      refuse("board_edges has {} letters, but a {}x{} board needs {}", letters.size(), grid.width,
             grid.height, 4 * grid.cells());
    }
  }
  if (letters.size() % 4 != 0)
    refuse("board_edges has {} letters, which is not four for each cell", letters.size());
  Document document;
  document.edges.resize(letters.size() / 4);
  for (std::size_t i = 0; i < letters.size(); ++i) {
    if (letters[i] < 'a' || letters[i] > 'z')
      refuse("letter {} of board_edges, at '{}', is not one of a to z", i + 1,
             excerpt(letters.substr(i, 8)));
    document.edges[i / 4][i % 4] = static_cast<Colour>(letters[i] - 'a');
  }
  document.grid = grid != Grid{} ? grid : size_for_letters(document.edges, options.expected);
  return document;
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
