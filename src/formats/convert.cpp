#include "src/formats/convert.hpp"

#include <algorithm>

#include "src/formats/colour_grids.hpp"
#include "src/formats/json.hpp"
#include "src/formats/letters.hpp"
#include "src/formats/link.hpp"
#include "src/formats/piece_grid.hpp"
#include "src/formats/piece_list.hpp"
#include "src/util/error.hpp"

namespace e2lab {
namespace {

std::string puzzle_text(const Puzzle& puzzle, std::string_view format) {
  if (format == "instance") return instance_json(puzzle);
  if (format == "editor") return editor_grid(puzzle.grid, puzzle.pieces);
  return format == "csv" ? binary_csv(puzzle) : piece_list(puzzle);
}

std::string board_text(const PlacedBoard& placed, std::string_view format) {
  if (format == "edges") return letters_of(placed.edges);
  if (format == "course") return course_solution(placed.puzzle.grid, placed.edges);
  if (format == "editor") return editor_grid(placed.puzzle.grid, placed.edges);
  if (format == "grid") return piece_grid(placed.puzzle.grid, placed.board);
  if (format == "board-json") return board_json(placed.puzzle, placed.board);
  return viewer_link(placed.puzzle, placed.board,
                     format == "bucas" ? Viewer::bucas : Viewer::eternity2_dev);
}

std::string puzzle_loss(const Puzzle& puzzle, const Document& written) {
  const Puzzle back = puzzle_of(written, {});
  if (back.grid != puzzle.grid) return "the size";
  if (back.pieces != puzzle.pieces) return "the pieces' numbers, colours or base rotations";
  return std::ranges::is_permutation(back.pins, puzzle.pins) ? "" : "the pins";
}

std::string board_loss(const PlacedBoard& placed, bool hinted, const Document& written,
                       const Puzzle* puzzle) {
  const PlacedBoard back = place_board(written, puzzle, {});
  if (back.puzzle.grid != placed.puzzle.grid) return "the size";
  if (back.edges != placed.edges) return "the placed pieces";
  return hinted && !written.puzzle && written.hints.empty() ? "the pins" : "";
}

}  // namespace

Converted convert(const Document& document, const Puzzle* puzzle, std::string_view format,
                  const ReadOptions& options) {
  // The Editor keeps a puzzle as a board with its pieces anywhere.
  const bool to_puzzle = std::ranges::count(puzzle_formats, format) > 0 ||
                         (format == "editor" && !document.has_board());
  const PlacedBoard placed = place_board(document, puzzle, options);
  Converted converted{at_place(document.source, [&] {
    return to_puzzle ? puzzle_text(puzzle != nullptr ? *puzzle : puzzle_of(document, {}), format)
                     : board_text(placed, format);
  })};
  const Puzzle* own = puzzle == nullptr && document.puzzle ? &*document.puzzle : puzzle;
  try {
    const Document written = read_document({"it", converted.text}, {.expected = options.expected});
    converted.loss = document.has_board()
                         ? board_loss(placed, !document.hints.empty(), written, own)
                         : puzzle_loss(*document.puzzle, written);
    if ((format == "link" || format == "bucas") && !has_link(placed.puzzle))
      converted.loss = "its colours past 22, which both viewers draw wrongly";
  } catch (const InputError& error) {
    converted.loss = fmt::format("what is needed to read it back ({})", error.what());
  }
  return converted;
}

}  // namespace e2lab
