#pragma once

#include <algorithm>

#include "src/repair/work_board.hpp"

namespace e2lab {

class ComponentDestroy {
 public:
  static constexpr bool sizes_vary = true;

  static const OperatorInfo& info() {
    static OperatorInfo info{
        .name = "component",
        .about = "connected conflicted cells, and their neighbours",
        .parameters = {cell_count("max", "the most conflicted cells to take", 16)},
        .revision = draw_revision};
    return info;
  }
  ComponentDestroy(const Choice& choice, const WorkBoard& board)
      : most_(choice.whole("max")),
        conflicted_(cell_list_room),
        queue_(cell_list_room),
        fresh_marks_(2 * marked_slots(board)),
        marks_(fresh_marks_.size()) {
    // Urns point into it, so it must never move. A connected cell adds at most two neighbours.
    const int cells = board.context().puzzle.grid.cells();
    members_.reserve(static_cast<std::size_t>(cells) * std::min(cells, 3 * most_ + 2));
    for (std::size_t slot = 0; slot < marked_slots(board); ++slot)
      fresh_marks_[2 * slot] = board.choosable().has(static_cast<int>(slot)) ? 1 : 0;
  }

  Urn urn(WorkBoard& board, Random& random) {
    if (board.changed_since(listed_at_)) list_conflicted(board);
    if (conflicted_count_ == 0) return listed_urn(nullptr, 0);
    // Like the list of conflicted cells, a cell's surroundings hold until the board changes.
    const int first = random.below(conflicted_count_);
    if (around_[first].count == 0) around_[first] = surround(board, conflicted_[first]);
    return listed_urn(members_.data() + around_[first].first,
                      static_cast<int>(around_[first].count));
  }

 private:
  /// Adds to `members_` the conflicted cells that are connected with this one, and their
  /// neighbours, less the frozen ones.
  kernels::ListSpan surround(const WorkBoard& board, int first) {
    std::ranges::copy(fresh_marks_, marks_.begin());
    std::uint8_t* marks = marks_.data();
    std::int16_t* queue = queue_.data();
    const std::ptrdiff_t stride = board.stride();
    const std::ptrdiff_t most = most_;
    std::ptrdiff_t size = 0;
    // It appends every cell, and keeps it if its mark was set: there is no branch to mispredict.
    const auto offer = [&](std::ptrdiff_t slot, int mark) {
      queue[size] = static_cast<std::int16_t>(slot);
      size += std::exchange(marks[2 * slot + mark], 0);
    };
    const auto offer_neighbours = [&](std::ptrdiff_t slot, int mark) {
      offer(slot - stride, mark);
      offer(slot + 1, mark);
      offer(slot + stride, mark);
      offer(slot - 1, mark);
    };
    offer(first, for_core);
    for (std::ptrdiff_t head = 0; head < size && size < most; ++head)
      offer_neighbours(queue[head], for_core);
    const std::ptrdiff_t core = size = std::min(size, most);
    for (std::ptrdiff_t i = 0; i < core; ++i) marks[2 * queue[i] + for_border] = 0;
    for (std::ptrdiff_t i = 0; i < core; ++i) offer_neighbours(queue[i], for_border);
    const auto at = static_cast<std::uint32_t>(members_.size());
    std::uint32_t movable = 0;
    for (std::ptrdiff_t i = 0; i < size; ++i)
      movable += board.movable().has(queue[movable] = queue[i]) ? 1 : 0;
    members_.insert(members_.end(), queue, queue + movable);
    return {at, movable};
  }

  // Each slot has two marks: whether it may still join the border, and the core.
  static constexpr int for_border = 0;
  static constexpr int for_core = 1;

  static std::size_t marked_slots(const WorkBoard& board) {
    return board.slot_of(board.context().puzzle.grid.cells() - 1) + board.stride() + 1;
  }

  void list_conflicted(const WorkBoard& board) {
    for (int i = 0; i < conflicted_count_; ++i) fresh_marks_[2 * conflicted_[i] + for_core] = 0;
    std::int16_t* end = conflicted_.data();
    for (int count = 1; count <= 4; ++count)
      end = board.list_conflicted(count, board.choosable(), end);
    conflicted_count_ = static_cast<int>(end - conflicted_.data());
    around_.assign(conflicted_count_, {});
    members_.clear();
    for (int i = 0; i < conflicted_count_; ++i) fresh_marks_[2 * conflicted_[i] + for_core] = 1;
  }

  int most_;
  int conflicted_count_ = 0;
  std::uint64_t listed_at_ = 0;
  std::vector<std::int16_t> conflicted_;
  std::vector<kernels::ListSpan> around_;  // for each of those: its part of `members_`, once known
  std::vector<std::int16_t> members_;
  std::vector<std::int16_t> queue_;
  std::vector<std::uint8_t> fresh_marks_;
  std::vector<std::uint8_t> marks_;
};

}  // namespace e2lab
