#pragma once

#include <functional>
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

// CBC brings in LAPACK, which may start threads and reserve hundreds of megabytes as it loads. So
// cbc_module.cpp, which calls it, is loaded only when the first ring needs it.

struct MipTask {
  const RingProgram& program;
  int start_gain;
  /// Told of each pivot.
  std::function<void()> pivoted;
  /// Whether the limit on pivots is reached.
  std::function<bool()> spent;

  // The answer.
  int bound = program.seams;
  bool searched_all = false;
  std::vector<double> best;  ///< by placement; empty if the search had no need to branch
};

extern "C" void e2lab_solve_mip(MipTask& task);

}  // namespace e2lab
