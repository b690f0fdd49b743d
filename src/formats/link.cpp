#include "src/formats/link.hpp"

#include <algorithm>
#include <cctype>

#include "src/formats/letters.hpp"
#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

std::string percent_encoded(std::string_view text) {
  std::string encoded;
  for (const unsigned char letter : text) {
    const bool plain = std::isalnum(letter) != 0 || letter == '-' || letter == '_' || letter == '.';
    encoded += plain ? std::string(1, static_cast<char>(letter)) : fmt::format("%{:02X}", letter);
  }
  return encoded;
}

/// Some programs write a small board into the top left corner of an empty 16x16 one.
std::string unpadded(const std::string& letters, Grid grid) {
  std::string corner, rest;
  for (int i = 0; i < 1024 && letters.size() == 1024; ++i)
    (i / 4 % 16 < grid.width && i / 64 < grid.height ? corner : rest) += letters[i];
  return !corner.empty() && std::ranges::count(rest, 'a') == 1024 - 4 * grid.cells() ? corner
                                                                                     : letters;
}

}  // namespace

Document read_link(std::string_view text, const ReadOptions& options) {
  // A report may show its one board in two viewers.
  PastedLink link;
  for (const PastedLink& pasted : pasted_links(text, options)) {
    for (const auto& [key, value] : pasted.parameters) link.add(key, value);
  }
  auto& parameters = link.parameters;
  if (!parameters.contains("board_edges"))
    refuse("the link in it is broken near board_edges; put it on one line");
  if (parameters.contains("hints") &&
      (parameters["hints"].ends_with('-') || parameters["hints"].empty()))
    options.warn("its hints look cut short, so pins may be missing");
  std::string& letters = parameters["board_edges"];
  // Hints could count the cells of either board.
  if (parameters["hints"].empty()) letters = unpadded(letters, link.grid());
  Document document = read_letters(letters, link.grid(), options);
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
