#pragma once

#include "src/formats/document.hpp"
#include "src/formats/official.hpp"

// From what a file says to the puzzle and the placements that it means.

namespace e2lab {

/// A user's board, tied to a catalogue.
struct PlacedBoard {
  Puzzle puzzle;
  Board board;  ///< empty where the piece shown is not in the catalogue
  Edges edges;  ///< every piece shown, in the catalogue's colours
  /// False if there was no catalogue to check against, and `puzzle` is just the board's pieces.
  bool catalogued = true;
  /// Pieces that are unknown or used twice, and pins out of place.
  std::vector<std::string> problems;
};

/// With no `puzzle`, the official set if the pieces are that, else the board's own pieces; the
/// document's hints are then the pins. A puzzle, taken as a board, has its pins placed.
PlacedBoard place_board(Document document, const Puzzle* puzzle, const ReadOptions& options);

/// A board to build on: refuses one with any problem, or with no piece. Pins fill the cells that
/// it leaves empty.
Board start_board(const Document& document, const Puzzle& puzzle, const ReadOptions& options);

/// A board, taken as a puzzle, gives its pieces. Its hints are the pins; if it is partial and has
/// none, all that it places.
Puzzle puzzle_of(const Document& document, const ReadOptions& options);

/// With the options' clues, if any, as further pins, and their file in its name.
Puzzle with_clues(Puzzle puzzle, const ReadOptions& options);

/// A built-in name, which may stand for several puzzles, or anything that `read_argument` takes;
/// with the options' clues.
std::vector<Puzzle> load_puzzles(const std::string& argument, const ReadOptions& options);

}  // namespace e2lab
