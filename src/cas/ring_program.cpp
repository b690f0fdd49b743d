#include "src/cas/ring_program.hpp"

#include <algorithm>
#include <map>

#include "kernels/tile.hpp"
#include "src/puzzle/pool.hpp"

namespace e2lab {

int RingProgram::add_row(double lower, double upper) {
  row_lower.push_back(lower);
  row_upper.push_back(upper);
  return static_cast<int>(row_lower.size()) - 1;
}

void RingProgram::add(int row, int column, double value) {
  rows.push_back(row);
  columns.push_back(column);
  values.push_back(value);
}

// For each colour, y is at most the x that show it there, on either side.
void RingProgram::add_seam(const Puzzle& puzzle, const Board& board, int cell, int side) {
  const int other = puzzle.grid.neighbour(cell, side);
  std::map<Colour, int> first_row;
  for (int column = 0; column < std::ssize(placements); ++column) {
    const auto [at, code] = placements[column];
    if (at != cell && at != other) continue;
    const Colour colour = puzzle.sides(code)[at == cell ? side : opposite(side)];
    if (!first_row.contains(colour)) {
      const auto y = static_cast<int>(gain.size());
      gain.push_back(1);
      start.push_back(puzzle.sides(board[cell])[side] == colour &&
                              puzzle.sides(board[other])[opposite(side)] == colour
                          ? 1
                          : 0);
      first_row[colour] = static_cast<int>(row_lower.size());
      for (int end = 0; end < 2; ++end) add(add_row(-1, 0), y, 1);
    }
    add(first_row[colour] + (at == cell ? 0 : 1), column, -1);
  }
  ++seams;
}

RingProgram::RingProgram(const Puzzle& puzzle, const Board& board, const std::vector<int>& walk) {
  Board around = board;
  for (const int cell : walk) around[cell] = no_piece;
  const std::vector<int> pieces = puzzle.unused_pieces(around);
  for (std::size_t i = 0; i < pieces.size(); ++i) add_row(0, 1);
  for (const int cell : walk) {
    const int cell_row = add_row(1, 1);
    const std::uint32_t facing = facing_of(puzzle, around, cell);
    seams += kernels::count_bits(kernels::nonzero_bytes(facing));
    for (int lane = 0; lane < 4 * std::ssize(pieces); ++lane) {
      const Code code = code_of(pieces[piece_of(lane)], rotation_of(lane));
      for (const int row : {piece_of(lane), cell_row}) add(row, static_cast<int>(gain.size()), 1);
      placements.push_back({cell, code});
      gain.push_back(kernels::matches(packed(puzzle.sides(code)), facing));
      start.push_back(code == board[cell] ? 1 : 0);
    }
  }
  for (const int cell : walk) {
    for (const int side : {1, 2}) {
      if (std::ranges::count(walk, puzzle.grid.neighbour(cell, side)) > 0)
        add_seam(puzzle, board, cell, side);
    }
  }
}

}  // namespace e2lab
