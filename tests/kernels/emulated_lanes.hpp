#pragma once

#include <cstdint>
#include <cstring>
#include <functional>
#include <utility>

#include "kernels/scramble.hpp"
#include "kernels/urn.hpp"

namespace e2lab {

/// `ByteLanes` as plain loops over 64 bytes, so that any machine can run the logic of the widest.
struct EmulatedLanes {
  static constexpr int count = 64;

  struct Vector {
    std::int8_t lane[count];

    friend Vector operator+(const Vector& a, const Vector& b) { return apply(a, b, std::plus{}); }
    friend Vector operator-(const Vector& a, const Vector& b) { return apply(a, b, std::minus{}); }
    friend Vector operator&(const Vector& a, const Vector& b) {
      return apply(a, b, std::bit_and{});
    }
    friend Vector operator|(const Vector& a, const Vector& b) { return apply(a, b, std::bit_or{}); }
    friend Vector operator^(const Vector& a, const Vector& b) {
      return apply(a, b, std::bit_xor{});
    }
    friend Vector operator==(const Vector& a, const Vector& b) {
      return apply(a, b, std::equal_to{});
    }
    friend Vector operator>(const Vector& a, const Vector& b) {
      return apply(a, b, std::greater{});
    }
  };
  using Mask = Vector;

  template <class Each>
  static Vector make(const Each& each) {
    Vector made;
    for (int i = 0; i < count; ++i) made.lane[i] = static_cast<std::int8_t>(each(i));
    return made;
  }
  template <class Operation>
  static Vector apply(const Vector& a, const Vector& b, Operation operation) {
    return make([&](int i) { return operation(a.lane[i], b.lane[i]); });
  }

  static Vector splat(int value) {
    return make([&](int) { return value; });
  }
  static Vector number(int place) { return splat(place); }
  static Vector draw_up_to(const std::uint32_t* words, const Vector& most) {
    return make([&](int i) {
      return kernels::scale_below(words[i % 4 * (count / 4) + i / 4],
                                  static_cast<std::uint8_t>(most.lane[i]) + 1U);
    });
  }
  static Vector load(const void* from) {
    return make([&](int i) { return static_cast<const std::int8_t*>(from)[i]; });
  }
  static Vector scrambled(const std::uint64_t* counters, std::uint64_t offset) {
    return make([&](int i) { return kernels::scramble(counters[i / 8] + offset) >> (i % 8 * 8); });
  }
  static void store(void* to, const Vector& value) { std::memcpy(to, value.lane, count); }
  static Vector select(const Mask& mask, const Vector& yes, const Vector& no) {
    return make([&](int i) { return mask.lane[i] != 0 ? yes.lane[i] : no.lane[i]; });
  }
  static Vector min(const Vector& a, const Vector& b) { return select(a > b, b, a); }
  static Vector max(const Vector& a, const Vector& b) { return select(a > b, a, b); }
  static Vector max_unsigned(const Vector& a, const Vector& b) {
    return apply(a, b, [](std::uint8_t x, std::uint8_t y) { return x > y ? x : y; });
  }
  static Vector min_unsigned(const Vector& a, const Vector& b) {
    return a + b - max_unsigned(a, b);
  }
  static Vector set_if(const Mask& mask, const Vector& value) {
    return select(mask, splat(-1), value);
  }
  static Vector minus_count(const Mask (&four)[4]) {
    return splat(0) - four[0] - four[1] - four[2] - four[3];
  }
  static Mask among(const Vector& value, const Vector (&four)[4]) {
    return (value == four[0]) | (value == four[1]) | (value == four[2]) | (value == four[3]);
  }
  static Vector shift_left(const Vector& value, int bits) {
    return make([&](int i) { return value.lane[i] * (1 << bits); });
  }
  static Vector shift_right(const Vector& value, int bits) {
    return make([&](int i) { return value.lane[i] >> bits; });
  }
  static Vector add_if(const Mask& mask, const Vector& sum, const Vector& more) {
    return select(mask, sum + more, sum);
  }
  static Vector count_if(const Mask& mask, const Vector& sum) { return sum + mask; }
  static Vector zip_low(const Vector& a, const Vector& b) { return zip(a, b, 0); }
  static Vector zip_high(const Vector& a, const Vector& b) { return zip(a, b, 8); }
  static Vector zip(const Vector& a, const Vector& b, int first) {
    return make([&](int i) { return (i % 2 == 0 ? a : b).lane[i / 16 * 16 + first + i % 16 / 2]; });
  }
};

}  // namespace e2lab
