#include "src/exact/region.hpp"

#include <map>
#include <utility>

namespace e2lab {

Region::Region(const Puzzle& own_puzzle, Board own_board, std::vector<int> own_cells,
               Rules own_rules)
    : puzzle(&own_puzzle),
      rules(own_rules),
      board(std::move(own_board)),
      cells(std::move(own_cells)) {
  for (const int cell : cells) board[cell] = no_piece;
  pieces = puzzle->unused_pieces(board);
}

Region Region::of_empty_cells(const Puzzle& puzzle, const Board& board) {
  std::vector<int> empty;
  for (int cell = 0; cell < puzzle.grid.cells(); ++cell) {
    if (board[cell] == no_piece) empty.push_back(cell);
  }
  return {puzzle, board, empty};
}

int Region::breaks_in(const Board& filled) const {
  int count = 0;
  for (const int cell : cells) {
    for (int side = 0; side < 4 && filled[cell] != no_piece; ++side) {
      const int other = puzzle->grid.neighbour(cell, side);
      if (other < 0 || filled[other] == no_piece || (board[other] == no_piece && other < cell))
        continue;
      const Colour colour = puzzle->sides(filled[cell])[side];
      count += colour == grey || colour != puzzle->sides(filled[other])[opposite(side)] ? 1 : 0;
    }
  }
  return count;
}

bool Region::is_first_of_its_turns(const Board& fill) const {
  const Grid grid = puzzle->grid;
  const int step = grid.width == grid.height ? 1 : 2;
  for (int quarters = step; quarters < 4; quarters += step) {
    const Board other = turned_board(grid, fill, quarters);
    bool is_fill = true;
    for (int cell = 0; cell < grid.cells() && is_fill; ++cell)
      is_fill = board[cell] == no_piece || puzzle->sides(other[cell]) == puzzle->sides(board[cell]);
    if (is_fill && puzzle->edges(other) < puzzle->edges(fill)) return false;
  }
  return true;
}

Board Region::with(std::span<const int> order, std::span<const Code> path) const {
  Board filled = board;
  for (std::size_t depth = 0; depth < path.size(); ++depth) filled[order[depth]] = path[depth];
  return filled;
}

std::vector<int> next_twins(const Puzzle& puzzle, std::span<const int> pieces) {
  std::vector<int> next(pieces.size(), -1);
  std::map<Sides, int> latest;
  for (int place = 0; place < std::ssize(pieces); ++place) {
    const auto [twin, first] =
        latest.try_emplace(smallest_turn(puzzle.pieces[pieces[place]]), place);
    if (!first) next[std::exchange(twin->second, place)] = place;
  }
  return next;
}

int distinct_rotations(const Sides& piece) {
  if (turned(piece, 1) == piece) return 1;
  return turned(piece, 2) == piece ? 2 : 4;
}

}  // namespace e2lab
