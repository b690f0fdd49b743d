#pragma once

#include "kernels/lanes.hpp"

namespace e2lab::kernels {

static inline std::uint64_t first_lanes(int count) {
  return count >= block ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
}

static int list_lanes(const std::uint8_t* plane, int count, int value, bool equal,
                      std::uint32_t* lanes) {
  int found = 0;
  for (int at = 0; at < count; at += block) {
    std::uint64_t mask =
        (equal_mask(plane + at, value) ^ (equal ? 0 : ~0ULL)) & first_lanes(count - at);
    for (; mask != 0; mask &= mask - 1) {
      lanes[found++] = static_cast<std::uint32_t>(at + lowest_bit(mask));
    }
  }
  return found;
}

static int list_unused(const std::uint32_t* used, bool few_pieces, const std::uint32_t* entries,
                       int count, std::uint32_t* out) {
  return static_cast<int>(append_unused(used, few_pieces, entries, count, 0, out) - out);
}

}  // namespace e2lab::kernels
