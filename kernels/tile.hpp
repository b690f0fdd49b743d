#pragma once

#include "kernels/planes.hpp"
#include "kernels/scramble.hpp"

// Arithmetic on tiles. Like all code in the kernels it has internal linkage.

namespace e2lab::kernels {

inline constexpr std::uint32_t high_bits = 0x80808080;

static inline int count_bits(std::uint64_t bits) { return __builtin_popcountll(bits); }
static inline int lowest_bit(std::uint64_t bits) { return __builtin_ctzll(bits); }
static inline int highest_bit(std::uint64_t bits) { return 63 ^ __builtin_clzll(bits); }

static inline std::uint32_t turn_tile(std::uint32_t tile, int turns) {
  const unsigned bits = static_cast<unsigned>(turns) * 8U;
  return tile << (bits & 31U) | tile >> (-bits & 31U);
}

static inline std::uint8_t side_of(std::uint32_t tile, int side) {
  return static_cast<std::uint8_t>(tile >> (8 * side));
}

/// 0x80 in each byte that is not zero. No byte may have that bit already.
static inline std::uint32_t nonzero_bytes(std::uint32_t word) {
  return (word + 0x7F7F7F7FU) & high_bits;
}

/// The colours that the four neighbours show to `slot`, as the tile that would match them all.
static inline std::uint32_t facing_tile(const std::uint32_t* slot, std::ptrdiff_t stride) {
  return turn_tile((slot[-stride] & 0xFF0000U) | (slot[1] & 0xFF000000U) | (slot[stride] & 0xFFU) |
                       (slot[-1] & 0xFF00U),
                   2);
}

static inline int matches(std::uint32_t tile, std::uint32_t facing) {
  return count_bits(nonzero_bytes(tile) & ~nonzero_bytes(tile ^ facing));
}

/// Brings the conflicts of a slot and of its neighbours up to date with a new tile there. `count`
/// is the slot's own. All tiles show 0 for grey and for an empty cell.
static inline void recount(std::uint8_t* count, std::ptrdiff_t stride, std::uint32_t old_tile,
                           std::uint32_t tile, std::uint32_t facing) {
  const auto broken = [faced = nonzero_bytes(facing), facing](std::uint32_t own) {
    return (faced & nonzero_bytes(own) & nonzero_bytes(own ^ facing)) >> 7U;
  };
  // -1, 0 or 1 in each byte; the high bits keep one from borrowing from the next.
  const std::uint32_t change = ((broken(tile) | high_bits) - broken(old_tile)) ^ high_bits;
  count[0] = static_cast<std::uint8_t>(broken(tile) * 0x01010101U >> 24U);
  count[-stride] += side_of(change, 0);
  count[1] += side_of(change, 1);
  count[stride] += side_of(change, 2);
  count[-1] += side_of(change, 3);
}

/// A bit for each grey side. The product gathers the four flags in its top four bits:
///
///   l....... d....... r....... u.......  ->  ldru.... ........ ........ ........
static inline int shape_of(std::uint32_t tile) {
  return static_cast<int>(((~nonzero_bytes(tile) & high_bits) * 0x00204081U) >> 28U);
}

static inline int filled_neighbours(const std::uint32_t* slot, int stride) {
  const std::uint32_t empties = (slot[-stride] & no_colour) + (slot[1] & no_colour) +
                                (slot[stride] & no_colour) + (slot[-1] & no_colour);
  return 4 - static_cast<int>(empties / no_colour);
}

/// A lifted piece at rotation 0.
struct Lifted {
  std::uint32_t tile;
  int code;
};

/// Empties the hole in `board.tile`, and returns the matches lost.
static inline int lift(BoardPlanes& board, Hole& hole, Lifted* pieces) {
  const int stride = board.stride;
  int lost = 0;
  for (int i = 0, size = hole.size; i < size; ++i) {
    std::uint32_t* slot = board.tile + hole.slot[i];
    const int code = board.code[hole.slot[i]];
    const std::uint32_t tile = *slot;
    lost += matches(tile, facing_tile(slot, stride));
    *slot = empty_tile;
    hole.lifted_tile[i] = tile;
    pieces[i] = {turn_tile(tile, -code), code & ~3};
  }
  return lost;
}

static inline std::uint64_t jitter_offset(int step, int word) {
  return static_cast<std::uint64_t>(step / 8 * max_cells + word) * scramble_step;
}

/// Jitter for eight steps of a refill and eight lanes: a byte a lane, a bit a step.
static inline std::uint64_t jitter_word(std::uint64_t noise, int step, int word) {
  return scramble(noise + jitter_offset(step, word));
}

}  // namespace e2lab::kernels
