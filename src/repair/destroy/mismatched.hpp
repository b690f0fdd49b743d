#pragma once

#include <algorithm>

#include "src/repair/work_board.hpp"

namespace e2lab {

class MismatchedDestroy {
 public:
  static const OperatorInfo& info() {
    static OperatorInfo info{"mismatched",
                             "the k cells with most conflicts",
                             {cell_count("k", "the cells to lift", 12)}};
    return info;
  }
  explicit MismatchedDestroy(const Choice& choice)
      : wanted_(choice.whole("k")), ranked_(cell_list_room), tied_until_(wanted_) {}

  void choose(WorkBoard& board, Random& random, Hole& hole) {
    if (board.recounted_since(ranked_at_)) rank(board);
    Random local = random;
    for (int i = 0; i < taken_; ++i)
      std::swap(ranked_[i], ranked_[i + local.below(tied_until_[i] - i)]);
    random = local;
    board.open(hole, ranked_.data(), taken_);
  }

 private:
  void rank(const WorkBoard& board) {
    taken_ = 0;
    for (int count = 4; count > 0 && taken_ < wanted_; --count) {
      const auto end = static_cast<std::int16_t>(board.list_conflicted(count, &ranked_[taken_]) -
                                                 ranked_.data());
      for (; taken_ < std::min<int>(end, wanted_); ++taken_) tied_until_[taken_] = end;
    }
  }

  int wanted_;
  int taken_ = 0;
  std::uint64_t ranked_at_ = 0;
  std::vector<std::int16_t> ranked_;      // most conflicts first
  std::vector<std::int16_t> tied_until_;  // for each place, where its run of equals ends
};

}  // namespace e2lab
