#pragma once

#include <algorithm>
#include <numeric>

#include "src/repair/work_board.hpp"

namespace e2lab {

class BandDestroy {
 public:
  static const OperatorInfo& info() {
    static OperatorInfo info{
        .name = "band",
        .about = "the adjacent rows with most conflicts",
        .parameters = {{"rows", "the rows to lift", Parameter::rows, 2, 1, max_side}},
        .revision = draw_revision};
    return info;
  }
  BandDestroy(const Choice& choice, const WorkBoard& board)
      : grid_(board.context().puzzle.grid), rows_(std::min(choice.whole("rows"), grid_.height)) {
    for (const std::int16_t slot : board.free_slots())
      ++free_above_[board.cell_of(slot) / grid_.width + 1];
    std::partial_sum(free_above_.begin(), free_above_.end(), free_above_.begin());
  }

  static bool is_steady() { return true; }
  Urn urn(WorkBoard& board, Random& /*random*/) {
    if (board.changed_since(found_at_)) find_worst_rows(board);
    return urn_;
  }

 private:
  void find_worst_rows(WorkBoard& board) {
    std::array<int, max_side + 1> above{};  // the conflicts above each row
    for (int y = 0; y < grid_.height; ++y) {
      const std::uint8_t* row = board.conflicts() + board.slot_of(y * grid_.width);
      above[y + 1] = std::accumulate(row, row + grid_.width, above[y]);
    }
    int top = 0;
    for (int y = 1; y + rows_ <= grid_.height; ++y) {
      if (above[y + rows_] - above[y] > above[top + rows_] - above[top]) top = y;
    }
    urn_ = listed_urn(board.free_slots().data() + free_above_[top],
                      free_above_[top + rows_] - free_above_[top]);
  }

  Urn urn_{};
  std::uint64_t found_at_ = 0;
  Grid grid_;
  int rows_;
  std::array<int, max_side + 1> free_above_{};  // the free cells above each row
};

}  // namespace e2lab
