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
  [[nodiscard]] std::int16_t slot_of(std::uint64_t word) const;

  /// Catches up with any changes.
  void refresh();
  /// Catches up with the fill of one hole.
  void refresh(const Hole& hole);
  /// Puts a lane's fill on the board.
  void commit(const kernels::HoleBatch& batch, int lane, int gain);

 private:
  void write(int slot);
  /// Gives a cell's word this piece, and tells the words around it.
  void put(std::ptrdiff_t slot, std::ptrdiff_t stride, std::uint64_t piece);

  WorkBoard& board_;
  std::array<std::int16_t, kernels::most_lane_cells> slots_{};  // by cell
  std::array<std::uint64_t, kernels::board_slots> words_{};
  /// By slot: the code that the word holds; and for a border cell under the legal rules, the turns
  /// from upright that its piece has, or else -1.
  std::array<Code, kernels::board_slots> codes_{};
  std::array<std::int8_t, kernels::board_slots> rim_turns_{};
};

}  // namespace e2lab
