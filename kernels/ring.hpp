#pragma once

#include "kernels/lists.hpp"

namespace e2lab::kernels {

static int ring_list(const std::uint8_t* ratings, const std::uint8_t* side,
                     const std::uint32_t* codes, int count, int colour, int wanted,
                     std::uint32_t* out) {
  std::uint32_t* end = out;
  for (int at = 0; at < count; at += block) {
    const std::uint64_t joins = equal_mask(side + at, colour);
    const std::uint64_t mask = (equal_mask(ratings + at, wanted) & ~joins) |
                               (equal_mask(ratings + at, wanted - 1) & joins);
    end = append_selected(codes + at, mask & first_lanes(count - at), end);
  }
  return static_cast<int>(end - out);
}

static int ring_expand(const RingLayer& layer, std::size_t first, int count, const ListSpan* lists,
                       const std::uint32_t* entries, std::uint32_t* children) {
  const auto words = static_cast<std::size_t>(layer.words);
  const std::uint32_t* used = layer.used + first * words;
  const std::uint16_t* ends = layer.ends + first;
  std::uint32_t* end = children;
  for (int state = 0; state < count; ++state, used += words) {
    const ListSpan list = lists[ends[state] & 0xFF];
    end = append_unused(used, words == 8, entries + list.first, static_cast<int>(list.count),
                        static_cast<std::uint32_t>(state) << code_bits, end);
  }
  return static_cast<int>(end - children);
}

[[gnu::always_inline]] static inline void ring_grow_words(RingLayer layer, std::size_t first,
                                                          const std::uint32_t* children, int count,
                                                          const std::uint16_t* ends, RingLayer next,
                                                          std::size_t at, std::size_t words) {
  for (int i = 0; i < count; ++i, ++at) {
    const std::size_t parent = first + (children[i] >> code_bits);
    const std::uint32_t code = children[i] & code_mask;
    const std::uint32_t* from = layer.used + parent * words;
    std::uint32_t* to = next.used + at * words;
    copy_state(from, to, 4 * words);
    to[code >> 7U] = from[code >> 7U] | 1U << (code >> 2U & 31U);
    next.ends[at] = static_cast<std::uint16_t>((layer.ends[parent] & 0xFF00) | ends[code]);
  }
}

static void ring_grow(const RingLayer& layer, std::size_t first, const std::uint32_t* children,
                      int count, const std::uint16_t* ends, const RingLayer& next, std::size_t at) {
  if (layer.words == 8) {
    ring_grow_words(layer, first, children, count, ends, next, at, 8);
  } else {
    ring_grow_words(layer, first, children, count, ends, next, at,
                    static_cast<std::size_t>(layer.words));
  }
}

}  // namespace e2lab::kernels
