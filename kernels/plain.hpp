#pragma once

#include "kernels/tile.hpp"

// Plain loops that the scalar table always uses, and the vector tables past their size limits.

namespace e2lab::kernels {

static inline std::size_t plain_sixteen_up_to(const float* values, float limit) {
  unsigned count = 0;
#pragma GCC unroll 4
  for (int i = 0; i < 16; ++i) count += values[i] <= limit ? 1 : 0;
  return count;
}

static inline int most_enclosed(const BoardPlanes& board, const std::int16_t* open, int count) {
  int chosen = 0;
  int most = 0;
  for (int i = 0; i < count; ++i) {
    const int filled = filled_neighbours(board.tile + open[i], board.stride);
    if (filled >= most) {
      most = filled;
      chosen = i;
    }
  }
  return chosen;
}

static inline int plain_refill(BoardPlanes& board, Hole& hole, RefillMode mode,
                               std::uint64_t noise) {
  Lifted pieces[max_cells];
  std::int16_t open[max_cells];
  std::int16_t pool[max_cells];
  int gain = -lift(board, hole, pieces);
  for (int i = 0; i < hole.size; ++i) {
    open[i] = hole.slot[i];
    pool[i] = static_cast<std::int16_t>(i);
  }
  for (int step = 0, left = hole.size; left > 0; ++step, --left) {
    int slot = hole.slot[step];
    if (mode != RefillMode::in_order) {
      const int chosen = most_enclosed(board, open, left);
      slot = open[chosen];
      open[chosen] = open[left - 1];
    }
    const std::uint32_t facing = facing_tile(board.tile + slot, board.stride);
    int best_key = -2;
    int best = 0;
    for (int candidate = 0; candidate < 4 * left; ++candidate) {
      const int lane = pool[candidate / 4] * 4 + candidate % 4;
      const std::uint32_t tile = turn_tile(pieces[lane / 4].tile, lane);
      if (board.shaped && shape_of(tile) != board.shape[slot]) continue;
      int key = 2 * matches(tile, facing);
      if (mode == RefillMode::jitter) {
        key -=
            static_cast<int>(jitter_word(noise, step, lane / 8) >> (lane % 8 * 8 + step % 8) & 1);
      }
      if (key > best_key) {
        best_key = key;
        best = candidate;
      }
    }
    const Lifted& piece = pieces[pool[best / 4]];
    pool[best / 4] = pool[left - 1];
    board.tile[slot] = turn_tile(piece.tile, best);
    hole.fill[step] = {static_cast<std::int16_t>(slot),
                       static_cast<std::int16_t>(piece.code + best % 4)};
    gain += matches(board.tile[slot], facing);
  }
  return gain;
}

static inline std::uint32_t* plain_append_unused(const std::uint32_t* used,
                                                 const std::uint32_t* entries, int count,
                                                 std::uint32_t tag, std::uint32_t* out) {
  for (int i = 0; i < count; ++i) {
    const std::uint32_t piece = (entries[i] & code_mask) >> 2U;
    *out = entries[i] | tag;
    out += ~used[piece / 32] >> (piece % 32) & 1U;
  }
  return out;
}

static inline int plain_count_at_least(const std::int32_t* keys, int count, std::int32_t least) {
  int total = 0;
  for (int i = 0; i < count; ++i) total += keys[i] >= least ? 1 : 0;
  return total;
}

static inline int plain_keep_at_least(const std::int32_t* keys, const std::uint32_t* values,
                                      int count, std::int32_t least, std::int32_t* kept_keys,
                                      std::uint32_t* kept_values) {
  int kept = 0;
  for (int i = 0; i < count; ++i) {
    const std::int32_t key = keys[i];
    kept_values[kept] = values[i];
    kept_keys[kept] = key;
    kept += key >= least ? 1 : 0;
  }
  return kept;
}

static inline std::uint32_t* plain_append_selected(const std::uint32_t* entries, std::uint64_t mask,
                                                   std::uint32_t* out) {
  for (; mask != 0; mask &= mask - 1) *out++ = entries[lowest_bit(mask)];
  return out;
}

}  // namespace e2lab::kernels
