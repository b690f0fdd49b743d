#include "src/beam/order.hpp"

#include <algorithm>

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

}  // namespace e2lab
