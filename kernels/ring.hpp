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
  const auto expand = [&](std::size_t stride) {
    auto tag = static_cast<std::uint32_t>(first) << code_bits;
    for (const std::uint16_t* last = ends + count; ends < last;
         ++ends, used += stride, tag += 1U << code_bits) {
      const ListSpan list = lists[*ends & 0xFF];
      end = append_unused(used, stride == 8, entries + list.first, static_cast<int>(list.count),
                          tag, end);
    }
  };
  words == 8 ? expand(8) : expand(words);
  return static_cast<int>(end - children);
}

/// For each of 256 pieces, the set that holds it alone.
struct alignas(block) SinglePieces {
  std::uint32_t words[256 * 8];
};
static constexpr SinglePieces single_pieces = [] {
  SinglePieces sets{};
  for (int piece = 0; piece < 256; ++piece) sets.words[8 * piece + piece / 32] = 1U << (piece % 32);
  return sets;
}();

[[gnu::always_inline]] static inline void ring_grow_words(RingLayer layer, std::size_t first,
                                                          const std::uint32_t* children, int count,
                                                          const std::uint16_t* ends, RingLayer next,
                                                          std::size_t at, std::size_t words) {
  layer.used += first * words;
  layer.ends += first;
#pragma GCC unroll 2
  for (int i = 0; i < count; ++i, ++at) {
    const std::size_t parent = children[i] >> code_bits;
    const std::uint32_t code = children[i] & code_mask;
    const std::uint32_t* from = layer.used + parent * words;
    std::uint32_t* to = next.used + at * words;
    if (words == 8) {
      add_records(reinterpret_cast<const std::uint8_t*>(from),
                  reinterpret_cast<const std::uint8_t*>(single_pieces.words + code / 4 * words),
                  reinterpret_cast<std::uint8_t*>(to), 32);
    } else {
      __builtin_memcpy(to, from, 4 * words);
      to[code >> 7U] |= 1U << (code >> 2U & 31U);
    }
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
