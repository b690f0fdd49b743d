#include "src/exact/region.hpp"

namespace e2lab {
namespace {

int breaks_around(const Puzzle& puzzle, const Board& board, int cell, const Sides& sides) {
  int count = 0;
  for (int side = 0; side < 4; ++side) {
    const int other = puzzle.grid.neighbour(cell, side);
    if (other >= 0 && board[other] != no_piece)
      count += sides[side] != puzzle.sides(board[other])[opposite(side)] ? 1 : 0;
  }
  return count;
}

}  // namespace

Board without_breaks(const Region& region, Board board) {
  const Puzzle& puzzle = *region.puzzle;
  for (int least = 4; least > 0; --least) {
    for (const int cell : region.cells) {
      if (board[cell] != no_piece &&
          breaks_around(puzzle, board, cell, puzzle.sides(board[cell])) >= least)
        board[cell] = no_piece;
    }
  }
  std::vector<int> unused = puzzle.unused_pieces(board);
  for (const int cell : region.cells) {
    const int outward = puzzle.grid.outward_sides(cell);
    for (int lane = 0; board[cell] == no_piece && lane < 4 * std::ssize(unused); ++lane) {
      const Code code = code_of(unused[piece_of(lane)], rotation_of(lane));
      const Sides sides = puzzle.sides(code);
      if (grey_sides(sides) != outward || breaks_around(puzzle, board, cell, sides) > 0) continue;
      board[cell] = code;
      unused.erase(unused.begin() + piece_of(lane));
    }
  }
  return board;
}

}  // namespace e2lab
