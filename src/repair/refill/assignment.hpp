#pragma once

#include "src/puzzle/pool.hpp"
#include "src/repair/work_board.hpp"
#include "src/search/operator.hpp"

namespace e2lab {

/// The best fill of cells that share no seam, which is an assignment problem (Schaus and Deville,
/// 2008). A cell that touches an earlier one of the hole is left as it is.
class AssignmentRepair {
 public:
  static const OperatorInfo& info();
  AssignmentRepair(const Choice& choice, const WorkBoard& board);
  int refill(WorkBoard& board, Random& random, Hole& hole);

 private:
  /// Fills `cell_of_` with the assignment of the lowest total `cost_`.
  void solve(int size);

  Pool pool_;
  std::vector<int> pieces_;
  std::vector<std::int8_t> cost_;  // cell * size + piece
  std::vector<std::uint8_t> rotation_;
  std::vector<int> cell_of_, cell_potential_, piece_potential_, distance_, came_from_, reached_;
};

}  // namespace e2lab
