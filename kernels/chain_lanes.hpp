#pragma once

#include "kernels/chain_step.hpp"
#include "kernels/simd.hpp"

// The vector operations on which the chain is built. A row of 32 places, or 16 sums of 16 bits, is
// one vector from AVX2 up, and two below. Shuffles stay within 16 bytes on every instruction set.

namespace e2lab::kernels {

using RowBytes = xsimd::batch<std::uint8_t, ArchFor<row_places>>;
using Sums = xsimd::batch<std::uint16_t, ArchFor<row_places>>;
using WideSums = xsimd::batch<std::int32_t, ArchFor<row_places>>;
inline constexpr int row_parts = row_places / static_cast<int>(RowBytes::size);

inline constexpr int sum_lanes = static_cast<int>(Sums::size);

#if defined(__SSE4_2__)
#if defined(__AVX2__)
#define E2LAB_X86(operation) _mm256_##operation
static inline RowBytes in_each_16(const std::uint8_t* bytes) {
  return _mm256_broadcastsi128_si256(_mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes)));
}
/// Stores two banks of messages, from the parts of one and then of the other. A byte stops at 255.
static inline void store_messages(const Sums* parts, std::uint8_t* to) {
  RowBytes(_mm256_permute4x64_epi64(_mm256_packus_epi16(parts[0], parts[1]), 0xD8))
      .store_aligned(to);
}
/// `of_eight(first)` has partial sums of eight states in each 16 bytes. This adds them up, for as
/// many states as a vector has lanes.
template <class OfEight>
static inline Sums folded(const OfEight& of_eight) {
  const Sums a = of_eight(0);
  const Sums b = of_eight(8);
  return _mm256_adds_epu16(_mm256_blend_epi32(a, b, 0xF0), _mm256_permute2x128_si256(a, b, 0x21));
}
/// Orders the lanes so that `first_halves` takes the first half of the whole vector.
static inline Sums halves_apart(Sums lanes) { return _mm256_permute4x64_epi64(lanes, 0xD8); }
#else
#define E2LAB_X86(operation) _mm_##operation
static inline RowBytes in_each_16(const std::uint8_t* bytes) {
  return RowBytes::load_unaligned(bytes);
}
static inline void store_messages(const Sums* parts, std::uint8_t* to) {
  RowBytes(_mm_packus_epi16(parts[0], parts[1])).store_aligned(to);
  RowBytes(_mm_packus_epi16(parts[2], parts[3])).store_aligned(to + bank_classes);
}
#endif

static inline RowBytes look_up(RowBytes table, RowBytes places) {
  return E2LAB_X86(shuffle_epi8)(table, places);
}
/// The same in a table of 32. A place with its top bit set gives 0.
static inline RowBytes look_up(RowBytes low, RowBytes high, RowBytes places) {
  return look_up(low, places + RowBytes(0x70)) | look_up(high, places - RowBytes(bank_classes));
}
/// A row's weights where `bits` are not zero, made positive; elsewhere zero.
static inline RowBytes weights_where(RowBytes weights, RowBytes bits) {
  return E2LAB_X86(sign_epi8)(weights, bits);
}
/// The sum of each two neighbouring products.
static inline Sums weighted_pairs(RowBytes values, RowBytes weights) {
  return E2LAB_X86(maddubs_epi16)(values, weights);
}
static inline Sums capped_sum(Sums a, Sums b) { return E2LAB_X86(adds_epu16)(a, b); }
static inline Sums capped_signed_sum(Sums a, Sums b) { return E2LAB_X86(adds_epi16)(a, b); }
static inline Sums low_products(Sums a, Sums b) { return E2LAB_X86(mullo_epi16)(a, b); }
static inline Sums high_products(Sums a, Sums b) { return E2LAB_X86(mulhi_epu16)(a, b); }

/// Within each 16 bytes, interleaves the first halves or the second, in units of that many bits.
template <int Bits>
static inline Sums first_halves(Sums a, Sums b) {
  if constexpr (Bits == 16) return E2LAB_X86(unpacklo_epi16)(a, b);
  if constexpr (Bits == 32) return E2LAB_X86(unpacklo_epi32)(a, b);
  return E2LAB_X86(unpacklo_epi64)(a, b);
}
template <int Bits>
static inline Sums second_halves(Sums a, Sums b) {
  if constexpr (Bits == 16) return E2LAB_X86(unpackhi_epi16)(a, b);
  if constexpr (Bits == 32) return E2LAB_X86(unpackhi_epi32)(a, b);
  return E2LAB_X86(unpackhi_epi64)(a, b);
}
/// Undoes an interleaving with zeros. A number stops at 0xFFFF.
static inline Sums narrowed(WideSums first, WideSums second) {
  return E2LAB_X86(packus_epi32)(first, second);
}
#undef E2LAB_X86

#else
static inline RowBytes in_each_16(const std::uint8_t* bytes) {
  return RowBytes::load_unaligned(bytes);
}
static inline void store_messages(const Sums* parts, std::uint8_t* to) {
  vst1q_u8(to, vqmovn_high_u16(vqmovn_u16(parts[0]), parts[1]));
  vst1q_u8(to + bank_classes, vqmovn_high_u16(vqmovn_u16(parts[2]), parts[3]));
}
static inline RowBytes look_up(RowBytes table, RowBytes places) {
  return vqtbl1q_u8(table, places);
}
static inline RowBytes look_up(RowBytes low, RowBytes high, RowBytes places) {
  return vqtbl2q_u8(uint8x16x2_t{{low, high}}, places);
}
static inline RowBytes weights_where(RowBytes weights, RowBytes bits) {
  return vandq_u8(vreinterpretq_u8_s8(vabsq_s8(vreinterpretq_s8_u8(weights))),
                  vtstq_u8(bits, bits));
}
static inline Sums weighted_pairs(RowBytes values, RowBytes weights) {
  return vpaddq_u16(vmull_u8(vget_low_u8(values), vget_low_u8(weights)),
                    vmull_high_u8(values, weights));
}
static inline Sums capped_sum(Sums a, Sums b) { return vqaddq_u16(a, b); }
static inline Sums capped_signed_sum(Sums a, Sums b) {
  return vreinterpretq_u16_s16(vqaddq_s16(vreinterpretq_s16_u16(a), vreinterpretq_s16_u16(b)));
}
static inline Sums low_products(Sums a, Sums b) { return vmulq_u16(a, b); }
static inline Sums high_products(Sums a, Sums b) {
  return vuzp2q_u16(vreinterpretq_u16_u32(vmull_u16(vget_low_u16(a), vget_low_u16(b))),
                    vreinterpretq_u16_u32(vmull_high_u16(a, b)));
}
template <int Bits>
static inline Sums first_halves(Sums a, Sums b) {
  if constexpr (Bits == 16) return vzip1q_u16(a, b);
  if constexpr (Bits == 32)
    return vreinterpretq_u16_u32(vzip1q_u32(vreinterpretq_u32_u16(a), vreinterpretq_u32_u16(b)));
  return vcombine_u16(vget_low_u16(a), vget_low_u16(b));
}
template <int Bits>
static inline Sums second_halves(Sums a, Sums b) {
  if constexpr (Bits == 16) return vzip2q_u16(a, b);
  if constexpr (Bits == 32)
    return vreinterpretq_u16_u32(vzip2q_u32(vreinterpretq_u32_u16(a), vreinterpretq_u32_u16(b)));
  return vcombine_u16(vget_high_u16(a), vget_high_u16(b));
}
static inline Sums narrowed(WideSums first, WideSums second) {
  return vqmovun_high_s32(vqmovun_s32(first), second);
}
#endif

#if !defined(__AVX2__)
template <class OfEight>
static inline Sums folded(const OfEight& of_eight) {
  return of_eight(0);
}
static inline Sums halves_apart(Sums lanes) { return lanes; }
#endif

/// Applies `work` to the 32-bit numbers that have these halves.
template <class Work>
static inline Sums widely(Sums low, Sums high, const Work& work) {
  return narrowed(work(as<WideSums>(first_halves<16>(low, high))),
                  work(as<WideSums>(second_halves<16>(low, high))));
}

/// Rounded down, and at most 0xFFFF. A float holds these numbers exactly, and below 2^23 a quotient
/// cannot round up to a whole number; so this is the division of integers, which vectors lack.
static inline Sums quotients(std::int32_t dividend, Sums divisors) {
  return widely(divisors, Sums(0), [&](WideSums some) {
    // The registers themselves, as xsimd only estimates a quotient on Arm.
    using Floats = xsimd::batch<float, ArchFor<row_places>>;
    return xsimd::to_int(
        Floats(xsimd::to_float(WideSums(dividend)).data / xsimd::to_float(some).data));
  });
}

/// `plain_log` of the numbers that have these halves, plus `log_steps` * 127, modulo 2^16. A
/// float's bits are the place of a number's top bit, and then the bits after it.
static inline Sums biased_logs(Sums low, Sums high) {
  const Sums line = widely(low, high, [](WideSums some) {
    return (as<WideSums>(xsimd::to_float(some)) >> 14) & WideSums(0xFFFF);
  });
  const Sums part = line & Sums(log_steps - 1);
  return line + high_products(low_products(part, Sums(log_bend)), Sums(log_steps) - part);
}

}  // namespace e2lab::kernels
