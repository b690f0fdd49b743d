#include "src/beam/order.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace e2lab {
namespace {

/// The board as one turn sees it.
struct Lines {
  Lines(Grid own_grid, int own_turn)
      : grid(own_grid),
        turn(own_turn),
        by_columns(grid.width > grid.height || (grid.width == grid.height && (turn & 4) != 0)),
        length(by_columns ? grid.height : grid.width),
        count(grid.cells() / length) {}

  [[nodiscard]] int cell(int line, int place) const {
    if ((turn & 1) != 0) place = length - 1 - place;
    if ((turn & 2) != 0) line = count - 1 - line;
    return by_columns ? place * grid.width + line : line * grid.width + place;
  }

  /// A corner has so few candidates that a piece there hardly changes anything.
  [[nodiscard]] bool obstacle(const Board& board, int line, int place) const {
    const int at = cell(line, place);
    return board[at] != no_piece &&
           std::popcount(static_cast<unsigned>(grid.outward_sides(at))) < 2;
  }

  Grid grid;
  int turn;
  bool by_columns;
  int length;
  int count;
};

int planned_turn(Grid grid, const Board& board) {
  const auto lateness = [&](int turn) {
    const Lines lines(grid, turn);
    int sum = 0;
    for (int step = 0; step < grid.cells(); ++step)
      sum += lines.obstacle(board, step / lines.length, step % lines.length) ? step : 0;
    // A gain of less than half a line is none, and boards are easier to compare if all begin alike.
    return turn == 3 ? sum - lines.length / 2 : sum;
  };
  return std::ranges::min(std::array{3, 0, 1, 2, 4, 5, 6, 7}, {}, lateness);
}

/// Just wide enough to take in the pieces in the far third of the tail.
int planned_flank(const Lines& lines, const Board& board, int whole_lines) {
  for (int flank = lines.length / 3; flank > 0; --flank) {
    for (int line = whole_lines; line < lines.count; ++line) {
      if (lines.obstacle(board, line, lines.length - flank)) return flank;
    }
  }
  return 0;
}

}  // namespace

std::string describe_turn(Grid grid, const Board& board, OrderShape shape) {
  const Lines lines(grid,
                    shape.turn == OrderShape::planned ? planned_turn(grid, board) : shape.turn);
  const int corner = lines.cell(0, 0);
  return fmt::format("at the {} {}, by {} (turn {})", corner < grid.width ? "top" : "bottom",
                     corner % grid.width == 0 ? "left" : "right",
                     lines.by_columns ? "columns" : "rows", lines.turn);
}

std::vector<int> fill_order(Grid grid, const Board& board, OrderShape shape) {
  const Lines lines(grid,
                    shape.turn == OrderShape::planned ? planned_turn(grid, board) : shape.turn);
  // A longer tail would leave a small board a frontier as long as its whole rim.
  const int tail = shape.tail == OrderShape::planned ? lines.length / 3 : shape.tail;
  const int whole_lines = tail < lines.length ? lines.count - tail : lines.count;
  const int flank = shape.flank == OrderShape::planned ? planned_flank(lines, board, whole_lines)
                                                       : std::min(shape.flank, lines.length);
  std::vector<int> order;
  const auto visit = [&](int line, int place) {
    if (const int cell = lines.cell(line, place); board[cell] == no_piece) order.push_back(cell);
  };
  for (int line = 0; line < whole_lines; ++line) {
    for (int place = 0; place < lines.length; ++place) visit(line, place);
  }
  for (int line = whole_lines; line < lines.count; ++line) {
    for (int inward = 1; inward <= flank; ++inward) visit(line, lines.length - inward);
  }
  for (int place = 0; place < lines.length - flank; ++place) {
    for (int line = whole_lines; line < lines.count; ++line) visit(line, place);
  }
  return order;
}

std::vector<int> most_known_first(Grid grid, std::vector<int> cells) {
  std::vector<int> empty_neighbours(grid.cells());
  const auto count_around = [&](int cell, int change) {
    for (int side = 0; side < 4; ++side) {
      if (const int other = grid.neighbour(cell, side); other >= 0)
        empty_neighbours[other] += change;
    }
  };
  for (const int cell : cells) count_around(cell, 1);
  for (auto next = cells.begin(); next != cells.end(); ++next) {
    std::iter_swap(next, std::ranges::min_element(next, cells.end(), {}, [&](int cell) {
                     return empty_neighbours[cell];
                   }));
    count_around(*next, -1);
  }
  return cells;
}

}  // namespace e2lab
