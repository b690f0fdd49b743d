#pragma once

#include "kernels/hole_batch.hpp"
#include "kernels/random_lanes.hpp"

namespace e2lab::kernels {
namespace {  // each instruction set needs its own copy

struct LaneNumbers {
  alignas(block) std::int8_t rows[most_lane_hole + 1][vector_bytes];
};
inline constexpr LaneNumbers lane_numbers = [] {
  LaneNumbers numbers{};
  for (int place = 0; place <= most_lane_hole; ++place) {
    for (std::int8_t& lane : numbers.rows[place]) lane = static_cast<std::int8_t>(place);
  }
  return numbers;
}();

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
#ifndef __clang__
    // Spelled out, or GCC copies a struct of vectors by halves, and the next load stalls.
    Vector(const Vector& other) : data(other.data) {}
    Vector& operator=(const Vector& other) {
      data = other.data;
      return *this;
    }
#endif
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
  /// `splat` of a place in a hole, as a load: a processor has more time for those.
  static Vector number(int place) { return load(lane_numbers.rows[place]); }
  static Vector load(const void* from) {
    return Batch::load_aligned(static_cast<const std::int8_t*>(from));
  }
  /// `scramble` of each of the counters that fill a vector, plus `offset`.
  static Vector scrambled(const std::uint64_t* counters, std::uint64_t offset) {
    return as<Batch>(scramble_each(Longs::load_aligned(counters) + Longs(offset)));
  }
  /// In each lane, a draw from 0 to `most`. Each of four vectors of random words makes one byte in
  /// four.
  static Vector draw_up_to(const std::uint32_t* words, Vector most) {
    Words drawn(0U);
    for (int byte = 0; byte < 4; ++byte, words += Words::size) {
      const Words choices = ((as<Words>(most) >> (8 * byte)) & Words(0xFFU)) + Words(1U);
      drawn = drawn | (scale_below(Words::load_aligned(words), choices) << (8 * byte));
    }
    return as<Batch>(drawn);
  }
  static void store(void* to, Vector value) {
    value.batch().store_aligned(static_cast<std::int8_t*>(to));
  }
  static Vector select(Mask mask, Vector yes, Vector no) {
    return xsimd::select(mask, yes.batch(), no.batch());
  }
  static Vector min(Vector a, Vector b) { return xsimd::min(a.batch(), b.batch()); }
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
  /// All ones where it holds.
  static Vector set_if(Mask mask, Vector value) { return select(mask, splat(-1), value); }
  /// Minus the number of the four that hold.
  static Vector minus_count(const Mask (&four)[4]) {
    Vector sum = select(four[0], splat(-1), splat(0));
    for (int k = 1; k < 4; ++k) sum = add_if(four[k], sum, splat(-1));
    return sum;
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
  static Vector set_if(Mask mask, Vector value) { return as<Batch>(mask) | value.batch(); }
  static Vector minus_count(const Mask (&four)[4]) {
    return (as<Batch>(four[0]) + as<Batch>(four[1])) + (as<Batch>(four[2]) + as<Batch>(four[3]));
  }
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
