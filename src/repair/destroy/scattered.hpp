#pragma once

#include "src/repair/work_board.hpp"

namespace e2lab {

class ScatteredDestroy {
 public:
  static const OperatorInfo& info() {
    static OperatorInfo info{"scattered",
                             "k free cells, no two adjacent, conflicted ones first",
                             {cell_count("k", "the cells to lift", 24)}};
    return info;
  }
  ScatteredDestroy(const Choice& choice, const WorkBoard& board)
      : wanted_(choice.whole("k")), slots_(board.free_slots()) {}

  template <class Lifting>
  Lifting choose(WorkBoard& board, Random& random, Lifting lifting) {
    const std::uint8_t* conflicts = board.conflicts().count;
    std::array<bool, kernels::board_slots> barred{};
    random.shuffle(slots_);
    int size = 0;
    for (const bool conflicted : {true, false}) {
      for (const std::int16_t slot : slots_) {
        if (size == wanted_) return lifting;
        if (barred[slot] || (conflicts[slot] != 0) != conflicted) continue;
        lifting.add(slot);
        ++size;
        for (const int step : {-board.stride(), 1, board.stride(), -1}) barred[slot + step] = true;
      }
    }
    return lifting;
  }

 private:
  int wanted_;
  std::vector<std::int16_t> slots_;
};

}  // namespace e2lab
