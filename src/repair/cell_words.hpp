#pragma once

#include <array>

#include "kernels/hole_batch.hpp"
#include "src/repair/work_board.hpp"

namespace e2lab {

/// A working board again, as the words that the refill across lanes reads; kernels/hole_batch.hpp
/// draws one. Whoever changes the board tells it.
class CellWords {
 public:
  explicit CellWords(WorkBoard& board);

  /// By slot.
  [[nodiscard]] const std::uint64_t* data() const { return words_.data(); }

  /// Catches up with any changes.
  void refresh();
  /// Catches up with the fill of one hole.
  void refresh(const Hole& hole);
  /// Puts a lane's fill on the board.
  void commit(const kernels::LaneFills& fills, int lane, int gain);

 private:
  /// By arithmetic, which is quicker than a table that has left the cache.
  [[nodiscard]] int slot_of(unsigned cell) const {
    return static_cast<int>(kernels::block + cell + (cell * row_factor_ >> 16U));
  }
  void write(int slot);
  /// Gives a cell's word this piece, and tells the words around it.
  void put(std::ptrdiff_t slot, std::ptrdiff_t stride, std::uint64_t piece);

  WorkBoard& board_;
  int stride_;
  std::uint32_t row_factor_;  // a cell's number times this is its row << 16
  std::array<std::uint64_t, kernels::board_slots> words_{};
  /// By slot: for a border cell under the legal rules, the turns from upright that its piece has,
  /// or else -1.
  std::array<std::int8_t, kernels::board_slots> rim_turns_{};
};

}  // namespace e2lab
