#pragma once

#include <vector>

#include "src/puzzle/puzzle.hpp"

namespace e2lab {

/// The shape of an order of cells. It runs in lines across the board's shorter side, and through
/// the last lines crosswise, so that the breaks gather in a corner.
struct OrderShape {
  /// Stands for the value that suits the board's size and the pieces that are on it already.
  static constexpr int planned = -1;

  /// How many lines are filled crosswise.
  int tail = 0;
  /// The first corner: bit 0 mirrors along the lines, bit 1 starts from the far end, and bit 2
  /// takes a square board by columns.
  int turn = planned;
  /// How many cells at the far end of each line of the tail are filled before the rest of it.
  int flank = planned;
};

/// The empty cells of `board`. A placed piece forces breaks around it, which are the harder to
/// avoid the fewer pieces are left. So a planned order meets placed pieces as early as it can.
std::vector<int> fill_order(Grid grid, const Board& board, OrderShape shape);

/// Where that order begins: "at the bottom right, by rows (turn 3)".
std::string describe_turn(Grid grid, const Board& board, OrderShape shape);

/// An order for scattered empty cells: each has the fewest empty neighbours of those that are left.
std::vector<int> most_known_first(Grid grid, std::vector<int> cells);

}  // namespace e2lab
