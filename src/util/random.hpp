#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

#include "kernels/scramble.hpp"

namespace e2lab {

/// Hashes one more value into `hash`.
inline std::uint64_t combine(std::uint64_t hash, std::uint64_t value) {
  return kernels::scramble(kernels::scramble(hash + kernels::scramble_step) ^ value);
}

inline std::uint64_t hash_of(std::string_view text) {
  std::uint64_t hash = 0;
  for (const unsigned char letter : text) hash = combine(hash, letter);
  return hash;
}

/// A seeded stream that is the same everywhere; the standard distributions are not.
class Random {
 public:
  Random() = default;
  explicit Random(std::uint64_t seed) : state_(combine(seed, 0)) {}

  /// Passes over that many calls of `bits`.
  void skip(std::uint64_t draws) { state_ += draws * kernels::scramble_step; }
  /// A stream of its own for one iteration, whatever other iterations have drawn.
  [[nodiscard]] Random for_iteration(std::uint64_t iteration) const {
    Random own;
    own.state_ = state_ + iteration * 0x9E3779B97F4A7C15U;
    return own;
  }

  std::uint64_t bits() { return kernels::scramble(state_ += kernels::scramble_step); }

  /// Uniform in [0, count).
  int below(int count) { return static_cast<int>(index_below(static_cast<unsigned>(count))); }
  std::size_t index_below(std::size_t count) {
    return static_cast<std::size_t>(static_cast<kernels::Wide>(bits()) * count >> 64U);
  }

  /// The same from `bits`, of which it leaves the rest for a few more small counts.
  static int take_below(std::uint64_t& bits, unsigned count) {
    const kernels::Wide product = static_cast<kernels::Wide>(bits) * count;
    bits = static_cast<std::uint64_t>(product);
    return static_cast<int>(product >> 64U);
  }

  /// Uniform in [0, 1).
  double fraction() { return static_cast<double>(bits() >> 11) * 0x1p-53; }

  /// Moves a uniform sample of `wanted` items, in random order, to the front.
  template <class Item>
  void sample(Item* items, int count, int wanted) {
    Random local = *this;  // stays in a register while the items are written
    for (int i = 0; i < wanted; ++i) std::swap(items[i], items[i + local.below(count - i)]);
    *this = local;
  }

  template <class Items>
  void shuffle(Items& items) {
    sample(items.data(), static_cast<int>(items.size()), static_cast<int>(items.size()));
  }

 private:
  std::uint64_t state_ = 0;
};

}  // namespace e2lab
