#pragma once

#include "kernels/simd.hpp"

namespace e2lab::kernels {

// Several random numbers at once. The stream is a counter, so no draw waits for the one before.

using Longs = xsimd::batch<std::uint64_t, Arch>;

#if defined(__AVX2__)
/// The products of the low halves.
static inline Longs low_product(Longs a, Longs b) {
#if defined(__AVX512BW__)
  return _mm512_mul_epu32(a.data, b.data);
#else
  return _mm256_mul_epu32(a.data, b.data);
#endif
}

/// `scramble`, by long multiplication.
static inline Longs scramble_each(Longs counters) {
  const Longs other = counters ^ Longs(scramble_mask);
  const Longs lowest = low_product(counters, other);
  const Longs first = low_product(counters >> 32, other) + (lowest >> 32);
  const Longs second = low_product(counters, other >> 32) + (first & Longs(0xFFFFFFFFU));
  const Longs upper = low_product(counters >> 32, other >> 32) + (first >> 32) + (second >> 32);
  return upper ^ ((lowest & Longs(0xFFFFFFFFU)) | (second << 32));
}
#else
// Two lanes are no faster than the processor's own wide multiply.
static inline Longs scramble_each(Longs counters) {
  alignas(block) std::uint64_t lanes[2];
  counters.store_aligned(lanes);
  return {scramble(lanes[0]), scramble(lanes[1])};
}
#endif

}  // namespace e2lab::kernels
