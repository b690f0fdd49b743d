#pragma once

#include <cstdint>

namespace e2lab::kernels {

__extension__ using Wide = unsigned __int128;

// The constants and the mixing step are those of Wang Yi's wyrand.
inline constexpr std::uint64_t scramble_step = 0xa0761d6478bd642fULL;

inline constexpr std::uint64_t scramble_mask = 0xe7037ed1a0b428dbULL;

/// Random bits from a counter that advances by `scramble_step`. Always inlined, so that no copy
/// built for one instruction set can be linked into code for another.
[[gnu::always_inline]] inline std::uint64_t scramble(std::uint64_t counter) {
  // Two products and not one: GCC would pass the halves of one through memory.
  const std::uint64_t other = counter ^ scramble_mask;
  return static_cast<std::uint64_t>(static_cast<Wide>(counter) * other >> 64U) ^ (counter * other);
}

}  // namespace e2lab::kernels
