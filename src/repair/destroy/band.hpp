#pragma once

#include <algorithm>
#include <numeric>

#include "src/repair/work_board.hpp"

namespace e2lab {

class BandDestroy {
 public:
  static constexpr Foresight foresight = Foresight::until_change;

  static const OperatorInfo& info() {
    static OperatorInfo info{"band",
                             "the adjacent rows with most conflicts",
                             {{"rows", "the rows to lift", Parameter::rows, 2, 1, max_side}}};
    return info;
  }
  BandDestroy(const Choice& choice, const WorkBoard& board)
      : grid_(board.context().puzzle.grid), rows_(std::min(choice.whole("rows"), grid_.height)) {
    for (int cell = 0; cell < grid_.cells(); ++cell)
      slots_.push_back(static_cast<std::int16_t>(board.slot_of(cell)));
  }

  template <class Lifting>
  Lifting choose(WorkBoard& board, Random& /*random*/, Lifting lifting) {
    if (board.recounted_since(summed_at_)) {
      for (int y = 0; y < grid_.height; ++y) {
        const std::uint8_t* row = board.conflicts().count + board.slot_of(y * grid_.width);
        above_[y + 1] = std::accumulate(row, row + grid_.width, above_[y]);
      }
    }
    int top = 0;
    for (int y = 1; y + rows_ <= grid_.height; ++y) {
      if (above_[y + rows_] - above_[y] > above_[top + rows_] - above_[top]) top = y;
    }
    return board.lift(slots_.data() + std::ptrdiff_t{top} * grid_.width, rows_ * grid_.width,
                      lifting);
  }

 private:
  Grid grid_;
  int rows_;
  std::uint64_t summed_at_ = 0;
  std::array<int, max_side + 1> above_{};  // the conflicts above each row
  std::vector<std::int16_t> slots_;        // row by row
};

}  // namespace e2lab
