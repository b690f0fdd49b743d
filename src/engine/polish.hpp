#pragma once

#include "src/engine/engine.hpp"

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

struct Polished {
  Board board;
  int score = 0;
  /// The largest windows of `board` that hold a break and that no other fill betters, those with
  /// most breaks first.
  std::vector<Window> proved;
  /// Every square of up to this side is proved so; 0 if none is.
  int proved_side = 0;
  /// No board of the puzzle scores more.
  bool optimal = false;
};

/// Improves a legal board, perhaps a partial one, by searches over its regions, with ever more
/// effort, until the time is spent or the machine is stopped. Only a better board replaces it.
Polished polish(const Machine& machine, const Puzzle& puzzle, Board board, double seconds,
                std::uint64_t seed);

}  // namespace e2lab
