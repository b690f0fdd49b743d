#pragma once

#include <cstdint>

#include "kernels/planes.hpp"
#include "kernels/urn.hpp"

namespace e2lab::kernels {

// What the refill across lanes reads and writes. Each byte lane of a vector holds a hole of its
// own, from any run.
//
// A cell's word holds all that a refill needs to know about it, in a byte for each side:
//
//              bit 7     bit 6     bits 5 to 0
//   bytes 0-3  two bits of the     the colour of the cell's own side
//              cell's number
//   bytes 4-7  a bit of  the side  the colour that faces that side
//              `turns`   is outward
//
// `turns` is two numbers of two bits. The first turns the piece from its upright position to where
// it is now, and the second from its rotation 0 to upright. Upright is rotation 0, except for a
// border piece under the legal rules, which then has its first grey side up.

/// A cell's number has to fit a byte.
inline constexpr int most_lane_cells = 256;
/// So do a cell's filled neighbours, 0 to 4, together with its place in the hole.
inline constexpr int most_lane_hole = 51;
inline constexpr int most_lane_jitter_hole = 16;

struct CellWord {
  std::uint32_t own;
  std::uint32_t facing;
};
inline constexpr int word_colour = 0x3F;
inline constexpr int word_outward = 0x40;

/// The hole of one lane.
struct LaneHole {
  Urn urn;
  std::uint64_t noise;  ///< draws it from the urn
  std::uint64_t jitter;
  const CellWord* words;  ///< of its board, by slot
};

/// A hole for every lane, and what they have in common. If one is drawn by class, all are, and with
/// the same weights.
struct HoleBatch {
  const LaneHole* const* holes;
  int longest;  ///< no hole is larger; at least 1
  int width;    ///< of the board
  bool shaped;
  RefillMode mode;
};

/// How each lane's hole was filled.
struct alignas(block) LaneFills {
  /// The matches that a lane's fill makes, and those that lifting its pieces lost.
  std::uint8_t made[block];
  std::uint8_t lost[block];
  /// A bit for each step that changed its cell; and a byte that is zero if none did.
  std::uint8_t moves[most_lane_hole / 8 + 1][block];
  std::uint8_t moved[block];
  /// The cell, the cell that its piece came from, and its turns from upright.
  struct Step {
    std::uint8_t to[block];
    std::uint8_t from[block];
    std::uint8_t turns[block];
  };
  Step step[most_lane_hole];
  int steps;
};

}  // namespace e2lab::kernels
