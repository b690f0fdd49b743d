#pragma once

#include "kernels/simd.hpp"

namespace e2lab::kernels {

static int score_seams(const BoardPlanes& board, int blocks) {
  int total = 0;
  for (int at = block; at < (blocks + 1) * block; at += vector_bytes) {
    const auto matched = [&](int side, int step) {
      const Bytes own = load(board.side[side] + at);
      return count_bits(bits_of(own == load(board.side[side ^ 2] + at + step)) &
                        ~bits_of(own == splat(0)));
    };
    total += matched(1, 1) + matched(2, board.stride);
  }
  return total;
}

static void count_conflicts(const BoardPlanes& board, std::uint32_t blocks, ConflictMap& map) {
  for (; blocks != 0; blocks &= blocks - 1) {
    const int index = lowest_bit(blocks);
    std::uint64_t with_count[4] = {};
    for (int lane = 0; lane < block; lane += vector_bytes) {
      const int at = (index + 1) * block + lane;
      const auto conflict = [&](int side, int step) {
        const Bytes own = load(board.side[side] + at);
        const Bytes other = load(board.side[side ^ 2] + at + step);
        return xsimd::min(xsimd::min(own, other), xsimd::min(own ^ other, splat(1)));
      };
      const Bytes count =
          conflict(0, -board.stride) + conflict(1, 1) + conflict(2, board.stride) + conflict(3, -1);
      count.store_unaligned(map.count + at);
      for (int n = 0; n < 4; ++n) with_count[n] |= bits_of(count == splat(n + 1)) << lane;
    }
    for (int n = 0; n < 4; ++n) map.with_count[n][index] = with_count[n];
  }
}

static int rate_candidates(const CandidatePlanes& candidates, std::uint32_t facing, int shape,
                           std::uint8_t* ratings) {
  Bytes best = splat(0);
  const CandidatePlanes planes = candidates;
  const int padded = (planes.count + block - 1) / block * block;
  for (int at = 0; at < padded; at += vector_bytes) {
    Bytes misses = splat(-4 * miss_bias<Bytes>);
    for (int side = 0; side < 4; ++side) {
      misses = misses + miss(load(planes.side[side] + at), splat(side_of(facing, side)));
    }
    const Bytes rating =
        xsimd::select(load(planes.shape + at) == splat(shape), splat(5) - misses, splat(0));
    rating.store_unaligned(ratings + at);
    best = xsimd::max(best, rating);
  }
  int highest = 0;
  for (int rating = 1; rating <= 5; ++rating) {
    if (bits_of(best == splat(rating)) != 0) highest = rating;
  }
  return highest;
}

}  // namespace e2lab::kernels
