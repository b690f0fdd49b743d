#pragma once

#include <algorithm>

#include "src/repair/work_board.hpp"

namespace e2lab {

class RandomDestroy {
 public:
  static constexpr Foresight foresight = Foresight::always;

  static const OperatorInfo& info() {
    static OperatorInfo info{
        "random", "k free cells, uniformly", {cell_count("k", "the cells to lift", 12)}};
    return info;
  }
  RandomDestroy(const Choice& choice, const WorkBoard& board)
      : RandomDestroy(choice.whole("k"), board) {}
  RandomDestroy(int wanted, const WorkBoard& board) : wanted_(wanted), slots_(board.free_slots()) {}

  template <class Lifting>
  Lifting choose(WorkBoard& /*board*/, Random& random, Lifting lifting) {
    return draw(wanted_, random, lifting);
  }

  template <class Lifting>
  Lifting draw(int wanted, Random& random, Lifting lifting) {
    std::int16_t* next = slots_.data();
    std::size_t left = slots_.size();
    Random local = random;
#pragma GCC unroll 4
    for (const std::int16_t* end = next + std::min<std::size_t>(wanted, left); next < end;
         ++next, --left) {
      const std::int16_t slot = std::exchange(next[local.index_below(left)], *next);
      lifting.add(*next = slot);
    }
    random = local;
    return lifting;
  }

 private:
  int wanted_;
  std::vector<std::int16_t> slots_;
};

}  // namespace e2lab
