#pragma once

#include "kernels/plain.hpp"

// The scalar twins of the operations in simd.hpp and beam_lanes.hpp on which the shared kernels are
// built.

namespace e2lab::kernels {

static inline std::uint64_t lowest_bit_or_any(std::uint64_t bits) {
  return lowest_bit(bits | 1ULL << 63U);
}

static inline std::size_t sixteen_up_to(const float* values, float limit) {
  return plain_sixteen_up_to(values, limit);
}

static inline std::uint64_t equal_mask(const std::uint8_t* plane, int value, int lanes = block) {
  std::uint64_t mask = 0;
  for (int at = 0; at < block && at < lanes; ++at) {
    mask |= static_cast<std::uint64_t>(plane[at] == value) << at;
  }
  return mask;
}

static inline std::uint32_t* append_unused(const std::uint32_t* used, bool /*few_pieces*/,
                                           const std::uint32_t* entries, int count,
                                           std::uint32_t tag, std::uint32_t* out) {
  return plain_append_unused(used, entries, count, tag, out);
}

static inline void add_records(const std::uint8_t* a, const std::uint8_t* b, std::uint8_t* sum,
                               std::size_t bytes) {
  for (std::size_t i = 0; i < bytes / 8; ++i) {
    reinterpret_cast<std::uint64_t*>(sum)[i] =
        reinterpret_cast<const std::uint64_t*>(a)[i] + reinterpret_cast<const std::uint64_t*>(b)[i];
  }
}

inline constexpr bool filters_in_lanes = false;
template <std::uint32_t Unlike, class... Arguments>
std::uint32_t* append_available(Arguments... arguments);
template <class... Arguments>
std::uint32_t* expand_in_lanes(const Arguments&... arguments);

static inline std::uint32_t* append_selected(const std::uint32_t* entries, std::uint64_t mask,
                                             std::uint32_t* out) {
  return plain_append_selected(entries, mask, out);
}

}  // namespace e2lab::kernels
