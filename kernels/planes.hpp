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
  std::uint8_t side[4][board_slots];  ///< 0 where grey or empty
  std::uint8_t shape[board_slots];    ///< the grey sides that a cell demands under `legal`
  std::int16_t code[board_slots];
  /// `side` again, packed. A refill tries its pieces here; the planes change only on acceptance.
  std::uint32_t tile[board_slots];
  std::uint64_t open_mark[board_slots];  ///< a refill's scratch, all zero between refills
  int stride;
  bool shaped;  ///< whether `shape` binds
};

struct alignas(block) ConflictMap {
  std::uint8_t count[board_slots];
  /// `with_count[n - 1][b]`: the slots of block `b`, from slot `block` on, with n conflicts.
  std::uint64_t with_count[4][board_blocks];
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

/// One layer of the ring beam.
struct RingLayer {
  std::uint32_t* used;  ///< `words` words a state, a bit a piece
  std::uint16_t* ends;  ///< the colour toward the next cell; in the high byte, toward the last
  int words;            ///< a multiple of 8
};

/// The front of a state of the guided beam; BeamStep says where the rest lies.
inline constexpr int trail_length = 8;
struct BeamState {
  std::int32_t key;
  std::uint32_t ancestor;            ///< in the latest checkpoint
  std::int16_t trail[trail_length];  ///< the placements since then
  std::uint16_t breaks;
};

struct BeamCandidate {
  std::uint32_t tile;
  std::int32_t bonus;
  /// A piece may show one colour on several sides. Each of them moves that colour's tally, so a
  /// later side must look up its gain at the tally that the earlier ones left: the state's tally
  /// plus `repeat[side]`. It is 0 for the first side of each colour.
  std::int16_t repeat[4];
};

/// What a cell faces: colours known beforehand, and up to three that differ from state to state.
struct BeamFacing {
  std::uint32_t fixed;
  int varying;
  int at[4];     ///< byte offsets in a state
  int shift[4];  ///< where each belongs in a tile
};

struct BeamChild {
  std::int32_t key;
  std::uint32_t entry;  ///< code, a flag, and the parent's place in its chunk
};
/// Marks an entry of a list by second colour, whose first colour must not match as well.
inline constexpr std::uint32_t second_only_flag = 1U << code_bits;
inline constexpr int beam_parent_shift = code_bits + 1;

struct BeamStep {
  std::size_t state_bytes;  ///< a multiple of 32
  int used_at;
  int tally_at;     ///< one tally a colour: its unused sides * `tally_row` + its open sides
  bool wide_tally;  ///< 32 bits each and not 16
  bool few_pieces;  ///< at most 256
  int trail_index;

  BeamFacing facing;
  BeamFacing next_facing;
  std::uint32_t seam_mask;  ///< 0x80 in the byte of each side that faces a placed piece
  std::uint32_t next_seam_mask;
  int store_at[4];  ///< where each side's colour goes in a state, or a spare byte
  int tally_move[4];
  const std::int32_t* gain[4];  ///< the key's change when that side leaves the pool, by tally
  const std::int32_t* release;  ///< the key's change when an open side is closed, by tally
  std::int32_t break_cost;

  const BeamCandidate* candidates;  ///< by code
  const std::int16_t* next_twin;    ///< the equal piece that each one unlocks; null if none do
  const std::uint32_t* entries;
  const ListSpan* by_both;  ///< first varying colour * `colours` + second
  const ListSpan* by_first;
  const ListSpan* by_second;
  ListSpan all;
  int colours;
};

/// Children below `key` are dropped. Parents below `one_break` list only candidates that match
/// both varying colours, and parents below `two_breaks` only those that match one.
struct BeamCut {
  std::int32_t key;
  std::int32_t one_break;
  std::int32_t two_breaks;
};

}  // namespace e2lab::kernels
