#pragma once

#include <algorithm>

#include "src/repair/work_board.hpp"

namespace e2lab {

class RandomDestroy {
 public:
  static const OperatorInfo& info() {
    static OperatorInfo info{
        "random", "k free cells, uniformly", {cell_count("k", "the cells to lift", 12)}};
    return info;
  }
  RandomDestroy(const Choice& choice, const WorkBoard& board)
      : RandomDestroy(choice.whole("k"), board) {}
  RandomDestroy(int wanted, const WorkBoard& board) : wanted_(wanted), slots_(board.free_slots()) {}

  void choose(WorkBoard& /*board*/, Random& random, Hole& hole) { draw(wanted_, random, hole); }

  void draw(int wanted, Random& random, Hole& hole) {
    const auto count = static_cast<int>(slots_.size());
    const int size = hole.size = std::min(wanted, count);
    Random local = random;
    for (int i = 0; i < size; ++i) {
      hole.slot[i] = slots_[i] = std::exchange(slots_[i + local.below(count - i)], slots_[i]);
    }
    random = local;
  }

 private:
  int wanted_;
  std::vector<std::int16_t> slots_;
};

}  // namespace e2lab
