#pragma once

#include "kernels/planes.hpp"

namespace e2lab::kernels {

// What the ring beam's kernels read and write. A state is a set of available pieces, and the child
// word that made it:
//
//   bits 31-18  its parent's place in a chunk     bits 13-8  the colour toward the next cell
//   bits 17-16  its rotation                      bits 7-0   its piece, low bits
//   bits 15-14  its piece, high bits
//
// An entry of a list is a child word that has, in place of the parent, the shift that takes its
// piece's bit to the top of its word. A shift of 32 marks padding.

inline constexpr int ring_colour_shift = 8;
inline constexpr int ring_parent_shift = 18;
inline constexpr int ring_bit_shift = 26;
inline constexpr std::uint32_t ring_placement = (1U << ring_parent_shift) - 1;
inline constexpr std::uint32_t ring_padding = 32U << ring_bit_shift;

/// The entry for a lane of a `Pool`, without its colour.
static constexpr std::uint32_t ring_entry(std::uint32_t lane) {
  const std::uint32_t piece = lane / 4;
  return (piece & 0xFFU) | piece >> 8U << 14U | lane % 4 << 16U |
         (31 - piece / 8 % 32) << ring_bit_shift;
}
static constexpr std::uint32_t ring_piece(std::uint32_t word) {
  return (word & 0xFFU) | (word >> 6U & 0x300U);
}
static constexpr int ring_lane(std::uint32_t word) {
  return static_cast<int>(4 * ring_piece(word) + (word >> 16U & 3U));
}
static constexpr std::uint32_t ring_colour(std::uint32_t word) {
  return word >> ring_colour_shift & 63U;
}

/// A piece's word of a set, and its bit there. The lowest bits choose the word, so that an entry
/// serves a vector permute as it is.
static constexpr std::uint32_t ring_set_word(std::uint32_t piece) {
  return piece % 8 + piece / 256 * 8;
}
static constexpr std::uint32_t ring_set_bit(std::uint32_t piece) { return 1U << (piece / 8 % 32); }

/// Some states of one depth.
struct RingLayer {
  std::uint32_t* available;  ///< `words` words a state
  const std::uint32_t* made_by;
  int words;  ///< a multiple of 8
};

/// A list of entries for each colour.
struct RingLists {
  const ListSpan* by_colour;
  const std::uint32_t* entries;
  int longest;
  bool padded;  ///< each list begins at `list_slack` times its colour, and is padded to that length
};

}  // namespace e2lab::kernels
