#pragma once

#include <vector>

#include "src/puzzle/puzzle.hpp"

namespace e2lab {

/// One ring as a linear program that knows no solver. The first `placements` columns are binary,
/// x[cell, piece, rotation]; the rest are y[seam, colour]. All lie in [0, 1].
struct RingProgram {
  /// `board` has the cells of `walk` filled; that fill becomes `start`.
  RingProgram(const Puzzle& puzzle, const Board& board, const std::vector<int>& walk);

  struct Placement {
    int cell;
    Code code;
  };
  std::vector<Placement> placements;
  std::vector<double> gain;   ///< by column
  std::vector<double> start;  ///< by column
  std::vector<double> row_lower, row_upper;
  std::vector<int> rows, columns;  ///< the matrix, as triples with `values`
  std::vector<double> values;
  int seams = 0;  ///< that a fill can match: the plainest bound

 private:
  int add_row(double lower, double upper);
  void add(int row, int column, double value);
  void add_seam(const Puzzle& puzzle, const Board& board, int cell, int side);
};

}  // namespace e2lab
