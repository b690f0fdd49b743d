#pragma once

#include <algorithm>

#include "src/repair/work_board.hpp"

namespace e2lab {

class MismatchedDestroy {
 public:
  static constexpr Foresight foresight = Foresight::until_change;

  static const OperatorInfo& info() {
    static OperatorInfo info{"mismatched",
                             "the k cells with most conflicts",
                             {cell_count("k", "the cells to lift", 12)}};
    return info;
  }
  explicit MismatchedDestroy(const Choice& choice)
      : wanted_(choice.whole("k")), ranked_(cell_list_room), ties_(wanted_) {}

  template <class Lifting>
  Lifting choose(WorkBoard& board, Random& random, Lifting lifting) {
    if (board.recounted_since(ranked_at_)) rank(board);
    const std::size_t* ties = ties_.data();
    std::int16_t* next = ranked_.data();
    Random local = random;
#pragma GCC unroll 4
    for (const std::int16_t* end = next + taken_; next < end; ++next)
      std::swap(next[local.index_below(*ties++)], *next);
    random = local;
    // In a loop of its own: each swap waits to learn where all earlier stores go, and a dropped
    // cell moves the next store.
    return board.lift(ranked_.data(), taken_, lifting);
  }

 private:
  void rank(const WorkBoard& board) {
    taken_ = 0;
    for (int count = 4; count > 0 && taken_ < wanted_; --count) {
      const auto end = static_cast<std::int16_t>(board.list_conflicted(count, &ranked_[taken_]) -
                                                 ranked_.data());
      for (; taken_ < std::min<int>(end, wanted_); ++taken_) ties_[taken_] = end - taken_;
    }
  }

  int wanted_;
  int taken_ = 0;
  std::uint64_t ranked_at_ = 0;
  std::vector<std::int16_t> ranked_;  // most conflicts first
  std::vector<std::size_t> ties_;     // for each place, the equal cells from it on
};

}  // namespace e2lab
