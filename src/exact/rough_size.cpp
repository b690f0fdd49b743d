#include "src/exact/rough_size.hpp"

#include <bit>
#include <cmath>

namespace e2lab {
namespace {

/// The logarithm of the chance that two sides match.
double log_match(const std::array<double, max_colour + 1>& sides) {
  double all = 0;
  double pairs = 0;
  for (const double count : sides) {
    all += count;
    pairs += count * (count - 1);
  }
  return pairs > 0 ? std::log(pairs / (all * (all - 1))) : 0;
}

}  // namespace

double rough_nodes_to_solve(const Puzzle& puzzle, Board board) {
  const Grid grid = puzzle.grid;
  std::array<int, 5> left{};                                  // by grey sides
  std::array<std::array<double, max_colour + 1>, 2> sides{};  // inner ones, and along the rim
  for (const int piece : puzzle.unused_pieces(board)) {
    const Sides& own = puzzle.pieces[piece];
    ++left[std::popcount(static_cast<unsigned>(grey_sides(own)))];
    for (int side = 0; side < 4; ++side) {
      const bool along_rim = own[(side + 1) % 4] == grey || own[(side + 3) % 4] == grey;
      if (own[side] != grey) ++sides[along_rim ? 1 : 0][own[side]];
    }
  }
  const std::array matches = {log_match(sides[0]), log_match(sides[1])};
  double boards = 0;  // the logarithm of the partial boards with no break
  double most = 0;
  for (int step = 0; step < grid.cells(); ++step) {
    // Along the shorter side.
    const int cell =
        grid.width <= grid.height ? step : step % grid.height * grid.width + step / grid.height;
    if (board[cell] != no_piece) continue;
    board[cell] = 0;
    const auto outward = static_cast<unsigned>(grid.outward_sides(cell));
    boards += std::log(std::max(left[std::popcount(outward)]--, 1) * (outward == 0 ? 4 : 1));
    for (int side = 0; side < 4; ++side) {
      const int other = grid.neighbour(cell, side);
      if (other >= 0 && board[other] != no_piece)
        boards += matches[(outward & grid.outward_sides(other)) != 0 ? 1 : 0];
    }
    most = std::max(most, boards);
  }
  // Where there are many solutions, the first comes that much sooner.
  return std::exp(most - std::max(boards, 0.0));
}

}  // namespace e2lab
