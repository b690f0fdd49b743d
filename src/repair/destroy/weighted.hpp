#pragma once

#include "src/repair/destroy/hole_size.hpp"
#include "src/repair/destroy/weighted_cells.hpp"

namespace e2lab {

class WeightedDestroy {
 public:
  static constexpr bool lists_holes = true;

  static const OperatorInfo& info() {
    static OperatorInfo info{
        .name = "weighted",
        .about = "k free cells, each drawn in proportion to its weight",
        .parameters = with_weight({HoleSize::parameter(12)}, "0.03 + conflicts^3"),
        .revision = weight_revision,
        .check = [](const Choice& choice, Grid grid) {
          HoleSize::check(choice, grid);
          WeightTable::check(choice, grid);
        }};
    return info;
  }
  WeightedDestroy(const Choice& choice, const WorkBoard& board)
      : size_(choice, board.context().puzzle.grid), cells_(choice, board) {}

  void set_moment(Moment moment) {
    size_.set_moment(moment);
    cells_.set_moment(moment);
  }
  void follow(WorkBoard& board) { cells_.follow(board); }
  [[nodiscard]] bool is_steady() const { return cells_.is_steady(); }

  Urn urn(WorkBoard& board, Random& random) { return cells_.urn(board, random, size_.cells()); }

 private:
  HoleSize size_;
  WeightedCells cells_;
};

}  // namespace e2lab
