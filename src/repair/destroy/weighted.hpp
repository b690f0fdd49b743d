#pragma once

#include "src/repair/destroy/weighted_cells.hpp"

namespace e2lab {

class WeightedDestroy {
 public:
  static constexpr bool lists_holes = true;

  static const OperatorInfo& info() {
    static OperatorInfo info{
        .name = "weighted",
        .about = "k free cells, each drawn in proportion to its weight",
        .parameters = with_weight({cell_count("k", "the cells to lift", 12)}, "0.03 + conflicts^3"),
        .revision = draw_revision,
        .check = WeightTable::check};
    return info;
  }
  WeightedDestroy(const Choice& choice, const WorkBoard& board)
      : wanted_(choice.whole("k")), cells_(choice, board) {}

  void begin_step(int step) { cells_.begin_step(step); }

  Urn urn(WorkBoard& board, Random& random) {
    const int size = cells_.draw(board, random, wanted_, board.hole_lists().next());
    return listed_urn(board.hole_lists().keep(size), size);
  }

 private:
  int wanted_;
  WeightedCells cells_;
};

}  // namespace e2lab
