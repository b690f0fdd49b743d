#pragma once

#include "kernels/lists.hpp"
#include "kernels/ring_step.hpp"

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

static int ring_expand(const RingLayer& layer, int count, const RingLists& lists,
                       std::uint32_t* children) {
  if constexpr (filters_in_lanes) {
    if (layer.words == 8)
      return static_cast<int>(expand_in_lanes(layer, count, lists, children) - children);
  }
  const RingLayer own = layer;
  const std::uint32_t* entries = lists.entries;
  std::uint32_t* out = children;
  for (std::uint32_t state = 0; state < static_cast<std::uint32_t>(count); ++state) {
    const std::uint32_t* available = own.available + std::size_t{state} * own.words;
    const ListSpan list = lists.by_colour[ring_colour(own.made_by[state])];
    for (std::uint32_t i = list.first; i < list.first + list.count; ++i) {
      const std::uint32_t entry = entries[i];
      *out = (entry & ring_placement) | state << ring_parent_shift;
      out += available[ring_set_word(ring_piece(entry))] << (entry >> ring_bit_shift) >> 31U;
    }
  }
  return static_cast<int>(out - children);
}

/// For each of 256 pieces, what must be added to a set to take it out.
struct alignas(block) PiecesTaken {
  std::uint64_t sets[256][4];
};
static constexpr PiecesTaken pieces_taken = [] {
  PiecesTaken taken{};
  for (std::uint32_t piece = 0; piece < 256; ++piece) {
    const std::uint32_t word = ring_set_word(piece);
    taken.sets[piece][word / 2] = 0 - (std::uint64_t{ring_set_bit(piece)} << (word % 2 * 32));
  }
  return taken;
}();

static void ring_grow(const RingLayer& layer, const std::uint32_t* children, int count,
                      std::uint32_t* grown) {
  const std::uint32_t* parents = layer.available;
  const auto words = static_cast<std::size_t>(layer.words);
  if (words == 8) {
#pragma GCC unroll 4
    for (std::ptrdiff_t i = 0; i < count; ++i) {
      const std::size_t child = children[i];
      add_records(reinterpret_cast<const std::uint8_t*>(parents + 8 * (child >> ring_parent_shift)),
                  reinterpret_cast<const std::uint8_t*>(pieces_taken.sets[child & 0xFFU]),
                  reinterpret_cast<std::uint8_t*>(grown + 8 * i), 32);
    }
    return;
  }
  for (std::ptrdiff_t i = 0; i < count; ++i, grown += words) {
    const std::uint32_t piece = ring_piece(children[i]);
    __builtin_memcpy(grown, parents + words * (children[i] >> ring_parent_shift), 4 * words);
    grown[ring_set_word(piece)] ^= ring_set_bit(piece);
  }
}

}  // namespace e2lab::kernels
