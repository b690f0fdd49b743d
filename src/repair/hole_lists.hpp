#pragma once

#include <memory>

#include "kernels/planes.hpp"
#include "kernels/urn.hpp"

namespace e2lab {

using kernels::Urn;

/// Room for every cell of a board, and for what a kernel writes past them.
inline constexpr int cell_list_room = kernels::max_cells + kernels::list_slack;

/// Gives just these cells, in this order.
inline Urn listed_urn(const std::int16_t* slots, int count) {
  static constexpr std::int16_t any_slot = kernels::block;
  return {count > 0 ? slots : &any_slot, 0, count};
}

/// Gives `count` of these cells, uniformly and in random order.
inline Urn shuffled_urn(const std::int16_t* slots, int cells, int count) {
  return cells == 0 ? listed_urn(nullptr, 0)
                    : Urn{slots, (cells - 1) * kernels::every_group, count};
}

/// Keeps the lists of holes whose iterations are tried together. Once it is `full`, the next list
/// overwrites the first.
class HoleLists {
 public:
  /// Where the next list goes, with `cell_list_room`.
  std::int16_t* next() {
    if (full()) clear();
    return &slots_[used_];
  }
  /// Keeps that many cells of it.
  const std::int16_t* keep(int count) { return &slots_[(used_ += count) - count]; }

  [[nodiscard]] bool full() const { return used_ > capacity; }
  void clear() { used_ = 0; }

 private:
  static constexpr int capacity = 2048;

  int used_ = 0;
  std::unique_ptr<std::int16_t[]> slots_ =
      std::make_unique_for_overwrite<std::int16_t[]>(capacity + cell_list_room);
};

}  // namespace e2lab
