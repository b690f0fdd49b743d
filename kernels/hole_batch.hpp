#pragma once

#include <cstdint>

#include "kernels/planes.hpp"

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

inline constexpr std::uint64_t word_colour = 0x3F;
inline constexpr std::uint64_t word_outward = 0x40;

struct alignas(block) HoleBatch {
  std::uint64_t noise[block];  ///< by `word_place`
  std::uint8_t size[block];

  /// The matches that a lane's fill makes, and those that lifting its pieces lost.
  std::uint8_t made[block];
  std::uint8_t lost[block];
  /// A bit for each step that changed its cell; and a byte that is zero if none did.
  std::uint8_t moves[most_lane_hole / 8 + 1][block];
  std::uint8_t moved[block];
  /// For each step: the cell, the cell that its piece came from, and its turns from upright.
  std::uint8_t to[most_lane_hole][block];
  std::uint8_t from[most_lane_hole][block];
  std::uint8_t turns[most_lane_hole][block];

  int longest;  ///< no size is larger
  int width;    ///< of the board
  bool shaped;
  RefillMode mode;

  /// By place in the hole, then by `word_place`. Words past a hole's size may hold anything. There
  /// is room for any hole, as its size is known only once it is drawn.
  alignas(block) std::uint64_t words[most_lane_cells + 1][block];
};

/// Where a lane's words go among `lanes`, so that four rounds of zipping make planes of them.
static constexpr int word_place(int lane, int lanes) {
  return lane % 16 / 2 * (lanes / 8) + lane / 16 * 2 + lane % 2;
}

}  // namespace e2lab::kernels
