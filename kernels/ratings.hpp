#pragma once

#include "kernels/simd.hpp"

namespace e2lab::kernels {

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
