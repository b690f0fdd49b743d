#pragma once

#include "kernels/ring_step.hpp"
#include "kernels/simd.hpp"

namespace e2lab::kernels {

#if defined(__AVX2__)
/// `ring_expand` for sets of eight words.
static inline std::uint32_t* expand_in_lanes(const RingLayer& layer, int count,
                                             const RingLists& lists, std::uint32_t* out) {
  constexpr int lanes = static_cast<int>(Words::size);
  const std::uint32_t* available = layer.available;
  const std::uint32_t* entries = lists.entries;
  const ListSpan* by_colour = lists.by_colour;
  // With so few pieces, a child's second byte is its colour alone.
  const std::uint8_t* colours = reinterpret_cast<const std::uint8_t*>(layer.made_by) + 1;
  Words parent(0U);
  const auto filter = [&](const std::uint32_t* first, Words& children) {
    const Words some = Words::load_unaligned(first);
    children = (some & Words(ring_placement)) | parent;
    return top_bits(shift_each_left(words_at(available, some), some >> ring_bit_shift));
  };
  const auto next_state = [&] {
    colours += 4;
    available += 8;
    parent = parent + Words(1U << ring_parent_shift);
  };
  Words children;
  constexpr int together = 8;
  for (; lists.padded && lists.longest <= lanes && count >= together; count -= together) {
    PackedRows<together> rows;
#pragma GCC unroll 8
    for (int row = 0; row < together; ++row, next_state()) {
      const unsigned found = filter(entries + std::size_t{*colours} * list_slack, children);
      rows.set(row, children, found);
    }
    out = rows.store(out);
  }
  for (; count > 0; --count, next_state()) {
    std::uint32_t first = by_colour[*colours].first;
    std::uint32_t left = by_colour[*colours].count;
    for (; left > lanes; left -= lanes, first += lanes) {
      const unsigned found = filter(entries + first, children);
      out = pack(children, found, out);
    }
    const unsigned found = filter(entries + first, children) & ((1U << left) - 1);
    out = pack(children, found, out);
  }
  return out;
}
#else
// Never called: without a permute of 32 bytes, the plain filter is faster.
template <class... Arguments>
std::uint32_t* expand_in_lanes(const Arguments&... arguments);
#endif

}  // namespace e2lab::kernels
