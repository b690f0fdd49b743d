#pragma once

// GCC 12 warns about the undefined operands inside its own AVX-512 headers.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <xsimd/xsimd.hpp>
#pragma GCC diagnostic pop

#include "kernels/plain.hpp"

// xsimd for the instruction set being compiled, and the few operations that xsimd 8 lacks or that
// later versions get wrong. Only this file and the *_lanes.hpp files test the instruction set.

namespace e2lab::kernels {

#if defined(__AVX512BW__)
using Arch = xsimd::avx512bw;
#elif defined(__AVX2__)
using Arch = xsimd::avx2;
#elif defined(__SSE4_2__)
using Arch = xsimd::sse4_2;
#else
using Arch = xsimd::neon64;
#endif

using Bytes = xsimd::batch<std::uint8_t, Arch>;
using Words = xsimd::batch<std::uint32_t, Arch>;
using ByteMask = xsimd::batch_bool<std::uint8_t, Arch>;
inline constexpr int vector_bytes = static_cast<int>(Bytes::size);

template <class To, class From>
static inline To as(From from) {
  return To(reinterpret_cast<typename To::register_type>(from.data));
}

static inline Bytes splat(int value) { return Bytes::broadcast(static_cast<std::uint8_t>(value)); }
static inline Bytes load(const std::uint8_t* from) { return Bytes::load_unaligned(from); }

/// One bit a lane.
static inline std::uint64_t bits_of(ByteMask mask) {
#if defined(__AVX512BW__)
  return mask.data;
#elif defined(__AVX2__)
  return static_cast<std::uint32_t>(_mm256_movemask_epi8(mask.data));
#elif defined(__SSE4_2__)
  return static_cast<std::uint32_t>(_mm_movemask_epi8(mask.data));
#else
  const uint8x16_t weighted =
      vandq_u8(mask.data, vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201)));
  return vaddv_u8(vget_low_u8(weighted)) | std::uint64_t{vaddv_u8(vget_high_u8(weighted))} << 8U;
#endif
}

/// `lowest_bit`, or any small number if there is none.
static inline std::uint64_t lowest_bit_or_any(std::uint64_t bits) {
#if defined(__AVX2__)
  return _tzcnt_u64(bits);
#else
  return lowest_bit(bits | 1ULL << 63U);
#endif
}

/// How many of sixteen values are at most `limit`.
static inline std::size_t sixteen_up_to(const float* values, float limit) {
#if defined(__AVX2__)
  const auto eight = [&](int first) {
    return _mm256_castps_si256(
        _mm256_cmp_ps(_mm256_set1_ps(limit), _mm256_loadu_ps(values + first), _CMP_GE_OQ));
  };
  return _mm_popcnt_u32(_mm256_movemask_epi8(_mm256_packs_epi32(eight(0), eight(8)))) / 2U;
#else
  return plain_sixteen_up_to(values, limit);
#endif
}

/// The narrowest vectors that hold that many bytes, or else the widest.
#if defined(__AVX2__)
template <int Size>
using ArchFor = std::conditional_t<Size <= 16, xsimd::sse4_2,
                                   std::conditional_t<Size <= 32, xsimd::avx2, Arch>>;
#else
template <int Size>
using ArchFor = Arch;
#endif

/// What `miss` gives where two lanes are equal. Where they differ it gives one more.
template <class Lanes>
inline constexpr int miss_bias = Lanes::size == 64 ? 0 : -1;

template <class Lanes>
static inline Lanes miss(Lanes a, Lanes b) {
  if constexpr (Lanes::size == 64) {
    return xsimd::min(a ^ b, Lanes::broadcast(std::uint8_t{1}));  // sooner than through a mask
  } else {
    return Lanes((a == b).data);
  }
}

// For 16-bit lanes: the smallest, in the first lane of a short vector; and that lane, in all.
#if defined(__SSE4_2__)
static inline __m128i least_first(__m128i lanes) { return _mm_minpos_epu16(lanes); }
static inline void spread_first(__m128i lanes, __m128i& all) {
  all = _mm_shuffle_epi8(lanes, _mm_set1_epi16(0x0100));
}
#else
static inline uint16x8_t least_first(uint16x8_t lanes) { return vdupq_n_u16(vminvq_u16(lanes)); }
static inline void spread_first(uint16x8_t lanes, uint16x8_t& all) {
  all = vdupq_laneq_u16(lanes, 0);
}
#endif
#if defined(__AVX2__)
static inline __m128i least_first(__m256i lanes) {
  return least_first(
      _mm_min_epu16(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256(lanes, 1)));
}
static inline void spread_first(__m128i lanes, __m256i& all) {
  all = _mm256_broadcastw_epi16(lanes);
}
#endif
#if defined(__AVX512BW__)
static inline __m128i least_first(__m512i lanes) {
  return least_first(
      _mm256_min_epu16(_mm512_castsi512_si256(lanes), _mm512_extracti64x4_epi64(lanes, 1)));
}
static inline void spread_first(__m128i lanes, __m512i& all) {
  all = _mm512_broadcastw_epi16(lanes);
}
#endif

#if defined(__AVX2__) && !defined(__AVX512BW__)
/// For each mask of eight lanes, the lanes that are set, a byte each.
struct PackTable {
  std::uint64_t lanes[256];
};
static constexpr PackTable pack_table = [] {
  PackTable table{};
  for (int mask = 0; mask < 256; ++mask) {
    for (int lane = 7; lane >= 0; --lane) {
      if ((mask >> lane & 1) != 0)
        table.lanes[mask] = table.lanes[mask] << 8U | static_cast<unsigned>(lane);
    }
  }
  return table;
}();
#endif

#if defined(__AVX2__)
/// The lanes whose bit is set, side by side.
static inline Words packed_lanes(Words values, unsigned mask) {
#if defined(__AVX512BW__)
  return _mm512_mask_compress_epi32(values.data, static_cast<__mmask16>(mask), values.data);
#else
  const __m256i order = _mm256_cvtepu8_epi32(_mm_loadu_si64(pack_table.lanes + mask));
  return _mm256_permutevar8x32_epi32(values.data, order);
#endif
}

/// Writes those, and returns the end.
static inline std::uint32_t* pack(Words values, unsigned mask, std::uint32_t* out) {
  packed_lanes(values, mask).store_unaligned(out);
  return out + count_bits(mask);
}

/// `pack` for several vectors, which it holds until all are known. Where a store goes depends on
/// all the masks before it, and loads that come between such stores were seen to stall.
template <int Size>
class PackedRows {
 public:
  void set(int row, Words values, unsigned mask) {
    rows_[row] = packed_lanes(values, mask);
    counts_[row] = count_bits(mask);
  }
  std::uint32_t* store(std::uint32_t* out) const {
    for (int row = 0; row < Size; ++row) {
      rows_[row].store_unaligned(out);
      out += counts_[row];
    }
    return out;
  }

 private:
  Words rows_[Size];
  std::size_t counts_[Size];
};

/// For each lane, that one of eight words which its lowest three bits name.
static inline Words words_at(const std::uint32_t* eight, Words places) {
  const __m256i words = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(eight));
#if defined(__AVX512BW__)
  return _mm512_permutexvar_epi32(places.data, _mm512_broadcast_i64x4(words));
#else
  return _mm256_permutevar8x32_epi32(words, places.data);
#endif
}

/// A shift of 32 or more gives 0.
static inline Words shift_each_left(Words values, Words shifts) {
#if defined(__AVX512BW__)
  return _mm512_sllv_epi32(values.data, shifts.data);
#else
  return _mm256_sllv_epi32(values.data, shifts.data);
#endif
}

static inline unsigned top_bits(Words values) {
#if defined(__AVX512BW__)
  return _mm512_movepi32_mask(values.data);
#else
  return static_cast<unsigned>(_mm256_movemask_ps(_mm256_castsi256_ps(values.data)));
#endif
}

/// A bit for each entry whose piece is not among the 256 bits at `used`.
static inline unsigned unused_lanes(const std::uint32_t* used, Words entries) {
  return ~top_bits(shift_each_left(words_at(used, entries >> 7), ~(entries >> 2) & Words(31U)));
}
#endif

/// What the kernels that are shared with the scalar table need from an instruction set.
static inline std::uint64_t equal_mask(const std::uint8_t* plane, int value, int lanes = block) {
  std::uint64_t mask = 0;
  for (int at = 0; at < block && at < lanes; at += vector_bytes) {
    mask |= bits_of(load(plane + at) == splat(value)) << at;
  }
  return mask;
}

static inline std::uint32_t* append_unused(const std::uint32_t* used,
                                           [[maybe_unused]] bool few_pieces,
                                           const std::uint32_t* entries, int count,
                                           std::uint32_t tag, std::uint32_t* out) {
#if defined(__AVX2__)
  if (few_pieces) {
    constexpr int lanes = static_cast<int>(Words::size);
    for (; __builtin_expect(count > lanes, 0); count -= lanes, entries += lanes) {
      const Words batch = Words::load_unaligned(entries);
      out = pack(batch | Words(tag), unused_lanes(used, batch) & ((1U << lanes) - 1), out);
    }
    const Words batch = Words::load_unaligned(entries);
    return pack(batch | Words(tag),
                _bzhi_u32(unused_lanes(used, batch), static_cast<unsigned>(count)), out);
  }
#endif
  return plain_append_unused(used, entries, count, tag, out);
}

static inline std::uint32_t* append_selected(const std::uint32_t* entries, std::uint64_t mask,
                                             std::uint32_t* out) {
#if defined(__AVX2__)
  constexpr int lanes = static_cast<int>(Words::size);
  for (int at = 0; at < block; at += lanes) {
    out = pack(Words::load_unaligned(entries + at), mask >> at & ((1U << lanes) - 1), out);
  }
  return out;
#else
  return plain_append_selected(entries, mask, out);
#endif
}

}  // namespace e2lab::kernels
