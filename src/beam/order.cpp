#include "src/beam/order.hpp"

#include <algorithm>
#include <array>

namespace e2lab {

std::vector<int> fill_order(Grid grid, const Board& board, int tail, int turn) {
  const bool by_columns =
      grid.width > grid.height || (grid.width == grid.height && (turn & 4) != 0);
  const int length = by_columns ? grid.height : grid.width;
  const int lines = grid.cells() / length;
  std::vector<int> order;
  const auto visit = [&](int line, int place) {
    if ((turn & 1) != 0) place = length - 1 - place;
    if ((turn & 2) != 0) line = lines - 1 - line;
    const int cell = by_columns ? place * grid.width + line : line * grid.width + place;
    if (board[cell] == no_piece) order.push_back(cell);
  };
  const int whole_lines = tail < length ? lines - tail : lines;
  for (int line = 0; line < whole_lines; ++line) {
    for (int place = 0; place < length; ++place) visit(line, place);
  }
  for (int place = 0; place < length; ++place) {
    for (int line = whole_lines; line < lines; ++line) visit(line, place);
  }
  return order;
}

int turn_beside(Grid grid, const Board& board) {
  const auto lateness = [&](int turn) {
    const std::vector<int> order = fill_order(grid, Board(board.size(), no_piece), 0, turn);
    int sum = 0;
    for (int step = 0; step < grid.cells(); ++step)
      sum += board[order[step]] == no_piece ? 0 : step;
    return sum;
  };
  return std::ranges::min(std::array{0, 1, 2, 3, 4, 5, 6, 7}, {}, lateness);
}

}  // namespace e2lab
