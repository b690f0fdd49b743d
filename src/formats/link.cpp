#include "src/formats/link.hpp"

#include <algorithm>
#include <cctype>
#include <map>

#include "src/puzzle/score.hpp"
#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

using LinkParameters = std::map<std::string_view, std::string_view>;

std::string percent_encoded(std::string_view text) {
  std::string encoded;
  for (const unsigned char letter : text) {
    const bool plain = std::isalnum(letter) != 0 || letter == '-' || letter == '_' || letter == '.';
    encoded += plain ? std::string(1, static_cast<char>(letter)) : fmt::format("%{:02X}", letter);
  }
  return encoded;
}

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte =
        text[i] == '%' ? to_number<unsigned char>(text.substr(i + 1, 2), 16) : std::nullopt;
    decoded += byte ? static_cast<char>(*byte) : text[i];
    if (byte) i += 2;
  }
  return decoded;
}

LinkParameters link_parameters(std::string_view text) {
  constexpr std::array<std::string_view, 7> known = {
      "puzzle", "puzzle_size", "board_w", "board_h", "board_edges", "hints", "motifs_order"};
  LinkParameters parameters;
  for (const std::string_view word : split(text, " \t\r\n\"<>`")) {
    if (word.find("board_edges=") == std::string_view::npos) continue;
    for (const std::string_view pair : split(word, "?#&;")) {
      const std::size_t equals = pair.find('=');
      const std::string_view key = pair.substr(0, equals);
      if (equals == std::string_view::npos || std::ranges::count(known, key) == 0) continue;
      // Prose and Markdown leave their punctuation on the last value.
      std::string_view value = pair.substr(equals + 1);
      if (key != "puzzle") value = value.substr(0, value.find_first_of(")]',"));
      value = value.substr(0, value.find_last_not_of(".!:") + 1);
      if (parameters.try_emplace(key, value).first->second != value && key != "puzzle") {
        refuse("it gives two different values of {}; give one board", key);
      }
    }
  }
  return parameters;
}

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

}  // namespace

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

Document read_link(std::string_view text, const ReadOptions& options) {
  LinkParameters parameters = link_parameters(text);
  const auto side = [&](std::string_view key) {
    if (!parameters.contains(key)) key = "puzzle_size";
    if (!parameters.contains(key)) return 0;
    const auto number = to_number<int>(parameters[key]);
    if (!number) refuse("{} is '{}', not a number", key, excerpt(parameters[key]));
    return *number;
  };
  Document document =
      read_letters(parameters["board_edges"], {side("board_w"), side("board_h")}, options);
  document.name = percent_decoded(parameters["puzzle"]);
  document.motifs_order = parameters["motifs_order"];
  for (const std::string_view hint : split(parameters["hints"], "-")) {
    const int cell = to_number<int>(hint.substr(0, hint.find('.'))).value_or(-1);
    if (cell < 0 || cell >= document.grid.cells() || document.edges[cell] == Sides{}) {
      refuse("hint '{}' is not cell.rotation for a filled cell", excerpt(hint));
    }
    if (std::ranges::count(document.hints, cell) == 0) document.hints.push_back(cell);
  }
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

std::string viewer_link(const Puzzle& puzzle, const Board& board, Viewer viewer) {
  const Grid grid = puzzle.grid;
  const bool bucas = viewer == Viewer::bucas;
  // Only the one viewer has a way to say that a board is not square.
  std::string link = bucas || grid.width != grid.height
                         ? fmt::format("https://e2.bucas.name/#puzzle={}&board_w={}&board_h={}",
                                       percent_encoded(puzzle.name), grid.width, grid.height)
                         : fmt::format("https://eternity2.dev/viewer?puzzle={}&puzzle_size={}",
                                       percent_encoded(puzzle.name), grid.width);
  link += "&board_edges=" + letters_of(puzzle.edges(board));
  std::vector<std::string> hints;
  for (const auto& [cell, code] : puzzle.pins) {
    if (puzzle.sides(board[cell]) == puzzle.sides(code))
      hints.push_back(fmt::format("{}.{}", cell, rotation_of(code)));
  }
  return hints.empty() ? link : link + "&hints=" + join(hints, "-");
}

}  // namespace e2lab
