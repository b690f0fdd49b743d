#include "src/puzzle/score.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace e2lab {
namespace {

/// Calls `visit(seam, cell across it, whether it scores)` for every seam.
template <class Visit>
void for_each_seam(Grid grid, const Edges& edges, const Visit& visit) {
  const auto seam = [&](int cell, int side, int other) {
    const Colour colour = edges[cell][side];
    visit(Seam{cell, side}, other, colour != grey && colour == edges[other][opposite(side)]);
  };
  for (int y = 0, cell = 0; y < grid.height; ++y) {
    for (int x = 0; x < grid.width; ++x, ++cell) {
      if (x + 1 < grid.width) seam(cell, 1, cell + 1);
      if (y + 1 < grid.height) seam(cell, 2, cell + grid.width);
    }
  }
}

template <class Visit>
void for_each_rim_fault(Grid grid, const Edges& edges, const Visit& visit) {
  for (const int cell : grid.ring(0)) {
    const int faults = grid.outward_sides(cell) & ~grey_sides(edges[cell]);
    for (int side = 0; side < 4; ++side) {
      if ((faults >> side & 1) != 0) visit(cell, side);
    }
  }
}

}  // namespace

int score(Grid grid, const Edges& edges) {
  int total = 0;
  for_each_seam(grid, edges, [&](Seam, int, bool scores) { total += scores ? 1 : 0; });
  return total;
}

int score_bound(const Puzzle& puzzle) {
  const std::array sides = sides_by_colour(puzzle.pieces);
  int pairs = 0;
  for (int colour = 1; colour <= max_colour; ++colour) pairs += sides[colour] / 2;
  return std::min(pairs, puzzle.grid.max_score());
}

int score_bound(const Puzzle& puzzle, const Board& start) {
  const auto broken = static_cast<int>(breaks(puzzle.grid, puzzle.edges(start)).size());
  return std::min(score_bound(puzzle), puzzle.grid.max_score() - broken);
}

int rim_faults(Grid grid, const Edges& edges) {
  int total = 0;
  for_each_rim_fault(grid, edges, [&](int, int) { ++total; });
  return total;
}

std::vector<Seam> breaks(Grid grid, const Edges& edges) {
  std::vector<Seam> broken;
  for_each_seam(grid, edges, [&](Seam seam, int other, bool scores) {
    if (!scores && edges[seam.cell] != Sides{} && edges[other] != Sides{}) broken.push_back(seam);
  });
  return broken;
}

std::vector<int> broken_cells(const Puzzle& puzzle, const Board& board, int least) {
  std::vector<int> count(board.size());
  for (const auto [cell, side] : breaks(puzzle.grid, puzzle.edges(board))) {
    ++count[cell];
    ++count[puzzle.grid.neighbour(cell, side)];
  }
  for (const Pin& pin : puzzle.pins) count[pin.cell] = 0;
  std::vector<int> cells;
  for (int cell = 0; cell < std::ssize(count); ++cell) {
    if (count[cell] >= least) cells.push_back(cell);
  }
  return cells;
}

std::vector<int> breaks_by_ring(Grid grid, const Edges& edges) {
  std::vector<int> counts(grid.rings());
  for (const auto [cell, side] : breaks(grid, edges)) {
    ++counts[std::max(grid.ring_of(cell), grid.ring_of(grid.neighbour(cell, side)))];
  }
  return counts;
}

std::vector<std::string> rim_problems(Grid grid, const Edges& edges) {
  std::vector<std::string> problems;
  for_each_rim_fault(grid, edges, [&](int cell, int side) {
    problems.push_back(fmt::format("{} shows a colour outward, on its {} side", grid.describe(cell),
                                   side_names[side]));
  });
  return problems;
}

std::vector<std::string> piece_problems(const Puzzle& puzzle, const Board& board) {
  std::vector<std::string> problems;
  std::vector<int> cell_of(puzzle.pieces.size(), -1);
  for (int cell = 0; cell < puzzle.grid.cells(); ++cell) {
    if (board[cell] == no_piece) continue;
    int& first = cell_of[piece_of(board[cell])];
    if (first < 0) {
      first = cell;
    } else {
      problems.push_back(fmt::format("{} repeats piece {}, already on {}",
                                     puzzle.grid.describe(cell), piece_of(board[cell]) + 1,
                                     puzzle.grid.describe(first)));
    }
  }
  for (const auto& [cell, code] : puzzle.pins) {
    // By sides, since a duplicate or a symmetric piece holds a pin just as well.
    if (puzzle.sides(board[cell]) != puzzle.sides(code)) {
      problems.push_back(fmt::format("{} does not hold its pin, piece {} at rotation {}",
                                     puzzle.grid.describe(cell), piece_of(code) + 1,
                                     rotation_of(code)));
    }
  }
  return problems;
}

bool is_legal(const Puzzle& puzzle, const Board& board) {
  return std::count(board.begin(), board.end(), no_piece) == 0 &&
         piece_problems(puzzle, board).empty() && rim_faults(puzzle.grid, puzzle.edges(board)) == 0;
}

}  // namespace e2lab
