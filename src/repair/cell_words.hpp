#pragma once

#include <array>

#include "kernels/hole_batch.hpp"
#include "src/repair/work_board.hpp"

namespace e2lab {

/// A working board as the words that the refill across lanes reads; kernels/hole_batch.hpp draws
/// one. Whoever changes the board in another way tells it.
class CellWords {
 public:
  explicit CellWords(WorkBoard& board);

  /// By slot.
  [[nodiscard]] const kernels::CellWord* data() const { return words_.data(); }

  /// Catches up with any changes.
  void refresh();
  /// Catches up with the fill of one hole.
  void refresh(const Hole& hole);
  /// Puts a lane's fill on the board; it must move a piece. `slot_of` is the `slots_by_cell` of any
  /// board of this size: one that all runs use stays in the cache.
  void commit(const kernels::LaneFills& fills, int lane, int gain, const std::int16_t* slot_of);

 private:
  /// For the cells, a slot after each row, and the padding before and after them.
  static constexpr int most_slots = 2 * kernels::block + kernels::most_lane_cells + max_side;

  void write(int slot);

  WorkBoard& board_;
  Code* codes_;
  std::uint8_t* conflicts_;
  int stride_;
  std::array<kernels::CellWord, most_slots> words_{};
  /// By slot: for a border cell under the legal rules, the turns from upright that its piece has,
  /// or else -1.
  std::array<std::int8_t, most_slots> rim_turns_{};
};

}  // namespace e2lab
