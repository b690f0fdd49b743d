#pragma once

#include "kernels/random_lanes.hpp"

namespace e2lab::kernels {
namespace {  // each instruction set needs its own copy

/// What the refill across lanes does with vectors of signed bytes.
struct ByteLanes {
  static constexpr int count = vector_bytes;

  using Batch = xsimd::batch<std::int8_t, Arch>;
  using Unsigned = xsimd::batch<std::uint8_t, Arch>;
  using Pairs = xsimd::batch<std::uint16_t, Arch>;
  using Mask = xsimd::batch_bool<std::int8_t, Arch>;

  /// A batch that rests as bytes. xsimd keeps every batch as 64-bit words, and GCC then copies each
  /// variable of a loop to another register and back on every turn.
  struct Vector {
    using Rest [[gnu::vector_size(count)]] = char;

    Vector() = default;
    Vector(Batch batch) : data(reinterpret_cast<Rest>(batch.data)) {}
    [[nodiscard]] Batch batch() const { return as<Batch>(*this); }

    friend Vector operator+(Vector a, Vector b) { return a.batch() + b.batch(); }
    friend Vector operator-(Vector a, Vector b) { return a.batch() - b.batch(); }
    friend Vector operator&(Vector a, Vector b) { return a.batch() & b.batch(); }
    friend Vector operator|(Vector a, Vector b) { return a.batch() | b.batch(); }
    friend Vector operator^(Vector a, Vector b) { return a.batch() ^ b.batch(); }
    friend Mask operator==(Vector a, Vector b) { return a.batch() == b.batch(); }
    friend Mask operator>(Vector a, Vector b) { return a.batch() > b.batch(); }

    Rest data;
  };

  static Vector splat(int value) { return Batch::broadcast(static_cast<std::int8_t>(value)); }
  static Vector load(const void* from) {
    return Batch::load_aligned(static_cast<const std::int8_t*>(from));
  }
  /// `scramble` of each of the counters that fill a vector, plus `offset`.
  static Vector scrambled(const std::uint64_t* counters, std::uint64_t offset) {
    return as<Batch>(scramble_each(Longs::load_aligned(counters) + Longs(offset)));
  }
  static void store(void* to, Vector value) {
    value.batch().store_aligned(static_cast<std::int8_t*>(to));
  }
  static Vector select(Mask mask, Vector yes, Vector no) {
    return xsimd::select(mask, yes.batch(), no.batch());
  }
  static Vector max(Vector a, Vector b) { return xsimd::max(a.batch(), b.batch()); }
  static Vector max_unsigned(Vector a, Vector b) {
    return as<Batch>(xsimd::max(as<Unsigned>(a), as<Unsigned>(b)));
  }
  static Vector min_unsigned(Vector a, Vector b) {
    return as<Batch>(xsimd::min(as<Unsigned>(a), as<Unsigned>(b)));
  }
  /// Bits that leave a byte may enter the next.
  static Vector shift_left(Vector value, int bits) { return as<Batch>(as<Pairs>(value) << bits); }
  static Vector shift_right(Vector value, int bits) { return as<Batch>(as<Pairs>(value) >> bits); }

#if defined(__AVX512BW__)
  static Vector add_if(Mask mask, Vector sum, Vector more) {
    return Batch(_mm512_mask_add_epi8(sum.batch(), mask.data, sum.batch(), more.batch()));
  }
  static Vector count_if(Mask mask, Vector sum) { return add_if(mask, sum, splat(1)); }
  static Mask and_differ(Mask mask, Vector a, Vector b) {
    return Mask(_mm512_mask_cmpneq_epi8_mask(mask.data, a.batch(), b.batch()));
  }
  static Mask among(Vector value, const Vector (&four)[4]) {
    return min_unsigned(min_unsigned(value ^ four[0], value ^ four[1]),
                        min_unsigned(value ^ four[2], value ^ four[3])) == splat(0);
  }
#else
  static Vector add_if(Mask mask, Vector sum, Vector more) {
    return sum + (as<Batch>(mask) & more.batch());
  }
  static Vector count_if(Mask mask, Vector sum) { return sum - as<Batch>(mask); }
  static Mask and_differ(Mask mask, Vector a, Vector b) { return mask & ~(a == b); }
  static Mask among(Vector value, const Vector (&four)[4]) {
    return ((value == four[0]) | (value == four[1])) | ((value == four[2]) | (value == four[3]));
  }
#endif

  // Within each 16 bytes: the low or the high eight of `a` and of `b`, in turns.
#if defined(__AVX512BW__)
  static Vector zip_low(Vector a, Vector b) {
    return Batch(_mm512_unpacklo_epi8(a.batch(), b.batch()));
  }
  static Vector zip_high(Vector a, Vector b) {
    return Batch(_mm512_unpackhi_epi8(a.batch(), b.batch()));
  }
#elif defined(__AVX2__)
  static Vector zip_low(Vector a, Vector b) {
    return Batch(_mm256_unpacklo_epi8(a.batch(), b.batch()));
  }
  static Vector zip_high(Vector a, Vector b) {
    return Batch(_mm256_unpackhi_epi8(a.batch(), b.batch()));
  }
#else
  static Vector zip_low(Vector a, Vector b) { return xsimd::zip_lo(a.batch(), b.batch()); }
  static Vector zip_high(Vector a, Vector b) { return xsimd::zip_hi(a.batch(), b.batch()); }
#endif
};

}  // namespace

}  // namespace e2lab::kernels
