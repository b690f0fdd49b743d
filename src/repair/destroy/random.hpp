#pragma once

#include <algorithm>

#include "src/repair/work_board.hpp"

namespace e2lab {

/// That many of the free cells, uniformly and in random order.
inline Urn urn_of_free_cells(const WorkBoard& board, int wanted) {
  const auto cells = static_cast<int>(board.free_slots().size());
  return shuffled_urn(board.free_slots().data(), cells, std::min(wanted, cells));
}

class RandomDestroy {
 public:
  static const OperatorInfo& info() {
    static OperatorInfo info{.name = "random",
                             .about = "k free cells, uniformly",
                             .parameters = {cell_count("k", "the cells to lift", 12)},
                             .revision = draw_revision};
    return info;
  }
  RandomDestroy(const Choice& choice, const WorkBoard& board)
      : urn_(urn_of_free_cells(board, choice.whole("k"))) {}

  static bool is_steady() { return true; }
  Urn urn(WorkBoard& /*board*/, Random& /*random*/) const { return urn_; }

 private:
  Urn urn_;
};

}  // namespace e2lab
