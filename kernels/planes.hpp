#pragma once

#include <cstddef>
#include <cstdint>

// The plain data that the kernels work on. It holds no standard containers and no functions: an
// inline function compiled for AVX-512 could be the copy that the linker keeps for everyone.
//
// A tile is a placement's four colours in one word, side `s` in byte `s`, grey being 0.

namespace e2lab::kernels {

inline constexpr int max_cells = 1024;
/// Bytes in the widest vector. Planes are padded to a multiple of it.
inline constexpr int block = 64;

/// Shown by an empty cell and beyond the rim; it equals no colour.
inline constexpr std::uint8_t no_colour = 0x40;
inline constexpr std::uint32_t empty_tile = 0x40404040;

/// Cell (x, y) is slot `block + y * stride + x`, with stride = width + 1, so that every cell has
/// four neighbouring slots and no kernel tests for the rim.
inline constexpr int board_blocks = 17;
inline constexpr int board_slots = (board_blocks + 2) * block;

struct alignas(block) BoardPlanes {
  std::uint8_t shape[board_slots];  ///< the grey sides that a cell demands under `legal`
  std::int16_t code[board_slots];
  /// A refill tries its pieces here; the codes change only on acceptance.
  std::uint32_t tile[board_slots];
  std::uint64_t open_mark[board_slots];  ///< a refill's scratch, all zero between refills
  int stride;
  bool shaped;  ///< whether `shape` binds
};

/// How many conflicts each slot has.
struct alignas(block) Conflicts {
  std::uint8_t count[board_slots];
};

/// The cells with most conflicts, listed in a group for each number of them.
struct Ranking {
  std::uint64_t groups;  ///< as an `Urn` has them
  int whole;             ///< the cells of the groups that a hole takes whole
  /// The group of which it takes only some: its cells, the frozen ones among those, and the places
  /// that the hole has left for them.
  int edge_cells;
  int edge_frozen;
  int edge_places;
};

struct Placement {
  std::int16_t slot;
  std::int16_t code;
};

struct Hole {
  int size;
  std::int16_t slot[max_cells + 1];  ///< in lifting order; the spare serves branch-free appends
  std::uint32_t lifted_tile[max_cells];
  Placement fill[max_cells];
};

enum class RefillMode : std::uint8_t { greedy, jitter, in_order };
inline constexpr int max_exact_cells = 8;

/// Candidate placements, one a lane. Lanes past `count`, up to a whole block, must be retired.
struct CandidatePlanes {
  const std::uint8_t* side[4];
  const std::uint8_t* shape;
  int count;
};
inline constexpr std::uint8_t retired_shape = 0xFF;

/// A list entry keeps a placement's code in its low bits; the caller owns the rest.
inline constexpr int code_bits = 12;
inline constexpr std::uint32_t code_mask = (1U << code_bits) - 1;
/// Entries that a kernel may read or write past the end of a list, and words past a piece set.
inline constexpr int list_slack = 16;

struct ListSpan {
  std::uint32_t first;
  std::uint32_t count;
};

}  // namespace e2lab::kernels
