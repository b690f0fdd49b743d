#pragma once

#include "src/repair/work_board.hpp"

namespace e2lab {

class ComponentDestroy {
 public:
  static const OperatorInfo& info() {
    static OperatorInfo info{"component",
                             "connected conflicted cells, and their neighbours",
                             {cell_count("max", "the most conflicted cells to take", 16)}};
    return info;
  }
  ComponentDestroy(const Choice& choice, const WorkBoard& board)
      : most_(choice.whole("max")),
        conflicted_(cell_list_room),
        queue_(cell_list_room),
        available_(kernels::board_slots) {
    for (int slot = 0; slot < kernels::board_slots; ++slot)
      available_[slot] = board.choosable(slot) ? 1 : 0;
  }

  void choose(WorkBoard& board, Random& random, Hole& hole) {
    if (board.recounted_since(listed_at_)) {
      std::int16_t* end = conflicted_.data();
      for (int count = 1; count <= 4; ++count) end = board.list_conflicted(count, end);
      conflicted_count_ = static_cast<int>(end - conflicted_.data());
    }
    hole.size = 0;
    if (conflicted_count_ == 0) return;

    const std::uint8_t* conflicts = board.conflicts().count;
    std::uint8_t* available = available_.data();
    std::int16_t* queue = queue_.data();
    const std::array steps = {-board.stride(), 1, board.stride(), -1};
    const int most = most_;
    int size = 0;
    const auto offer = [&](int slot, int wanted) {
      const int taken = available[slot] & wanted;
      queue[size] = static_cast<std::int16_t>(slot);
      available[slot] ^= taken;
      size += taken;
    };
    offer(conflicted_[random.below(conflicted_count_)], 1);
    for (int head = 0; head < size && size < most; ++head) {
      const int slot = queue[head];
      for (const int step : steps) offer(slot + step, conflicts[slot + step] != 0 ? 1 : 0);
    }
    for (; size > most; --size) available[queue[size - 1]] = 1;
    for (int head = 0, core = size; head < core; ++head) {
      const int slot = queue[head];
      for (const int step : steps) offer(slot + step, 1);
    }
    for (int i = 0; i < size; ++i) available[queue[i]] = 1;
    board.open(hole, queue, size);
  }

 private:
  int most_;
  int conflicted_count_ = 0;
  std::uint64_t listed_at_ = 0;
  std::vector<std::int16_t> conflicted_;
  std::vector<std::int16_t> queue_;
  std::vector<std::uint8_t> available_;  // by slot: choosable, and not yet in the queue
};

}  // namespace e2lab
