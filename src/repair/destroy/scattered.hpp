#pragma once

#include "src/repair/work_board.hpp"

namespace e2lab {

class ScatteredDestroy {
 public:
  static constexpr bool lists_holes = true;

  static const OperatorInfo& info() {
    static OperatorInfo info{.name = "scattered",
                             .about = "k free cells, no two adjacent, conflicted ones first",
                             .parameters = {cell_count("k", "the cells to lift", 24)},
                             .revision = draw_revision};
    return info;
  }
  explicit ScatteredDestroy(const Choice& choice) : wanted_(choice.whole("k")) {}

  Urn urn(WorkBoard& board, Random& random) {
    const std::uint8_t* conflicts = board.conflicts();
    std::array<bool, kernels::board_slots> barred{};
    random.shuffle(shuffled_ = board.free_slots());
    std::int16_t* chosen = board.hole_lists().next();
    int size = 0;
    for (const bool conflicted : {true, false}) {
      for (const std::int16_t slot : shuffled_) {
        if (size == wanted_) break;
        if (barred[slot] || (conflicts[slot] != 0) != conflicted) continue;
        chosen[size++] = slot;
        for (const int step : {-board.stride(), 1, board.stride(), -1}) barred[slot + step] = true;
      }
    }
    return listed_urn(board.hole_lists().keep(size), size);
  }

 private:
  int wanted_;
  std::vector<std::int16_t> shuffled_;
};

}  // namespace e2lab
