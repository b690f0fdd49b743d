#pragma once

#include "src/puzzle/puzzle.hpp"

// The sets of cells that `polish` searches. None holds a pin.

namespace e2lab {

/// A rectangle of cells.
struct Window {
  int left = 0;
  int top = 0;
  int width = 0;
  int height = 0;

  [[nodiscard]] bool covers(const Window& other) const {
    return left <= other.left && top <= other.top && left + width >= other.left + other.width &&
           top + height >= other.top + other.height;
  }
  [[nodiscard]] std::vector<int> free_cells(const Puzzle& puzzle) const;
  /// "A1:D5".
  [[nodiscard]] std::string text(Grid grid) const;
};

/// Every place for a square of that side, as far as the board has room for it.
std::vector<Window> squares(Grid grid, int side);

/// What a beam may fill again: the inside of each ring, and blocks at each side and corner.
std::vector<Window> beam_windows(Grid grid);

/// The cells with at least that many breaks.
std::vector<int> broken_cells(const Puzzle& puzzle, const Board& board, int least);

}  // namespace e2lab
