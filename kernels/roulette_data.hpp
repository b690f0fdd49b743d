#pragma once

#include "kernels/planes.hpp"

namespace e2lab::kernels {

/// The highest `age` and `near` of a cell.
inline constexpr int most_age = 63;
inline constexpr int most_near = 15;

/// What the weights of a board's cells depend on, by slot.
struct alignas(block) CellInputs {
  /// 1, plus each input times its stride; or 0 if the slot is no free cell.
  std::uint16_t key[board_slots];
  std::uint16_t is_free[board_slots];  ///< all ones, or 0
  std::int16_t code[board_slots];      ///< as it was after the latest change
  std::uint8_t age[board_slots];
  std::uint8_t near[board_slots];
  std::uint8_t row[board_slots];
  std::uint8_t column[board_slots];
  // Each is 0 for an input that the weights do not depend on.
  std::uint16_t conflicts_stride;
  std::uint16_t age_stride;
  std::uint16_t near_stride;
};

/// The slots from `block` on, in sectors of this many.
inline constexpr int sector = 16;

/// A spin picks a sector by its weight, and then a slot of it.
struct alignas(block) Roulette {
  float slot_sums[board_slots];  ///< of the weights up to each slot, within its sector
  /// Up to each sector. Those past the last must be infinite.
  float sector_sums[board_slots / sector + 4];
  int sectors;
};

}  // namespace e2lab::kernels
