#pragma once

#include "kernels/beam_step.hpp"
#include "kernels/simd.hpp"

namespace e2lab::kernels {

// The vector operations on which the guided beam's kernels are built.

using Keys = xsimd::batch<std::int32_t, Arch>;
inline constexpr int key_lanes = static_cast<int>(Keys::size);

/// Adds two records of a multiple of 32 bytes, as 64-bit words.
[[gnu::always_inline]] static inline void add_records(const std::uint8_t* a, const std::uint8_t* b,
                                                      std::uint8_t* sum, std::size_t bytes) {
  const auto add = [&]<class Part>(std::size_t at, Part /*kind*/) {
    (Part::load_unaligned(reinterpret_cast<const std::uint64_t*>(a + at)) +
     Part::load_unaligned(reinterpret_cast<const std::uint64_t*>(b + at)))
        .store_unaligned(reinterpret_cast<std::uint64_t*>(sum + at));
  };
  std::size_t at = 0;
  for (; at + vector_bytes <= bytes; at += vector_bytes)
    add(at, xsimd::batch<std::uint64_t, Arch>());
  if (vector_bytes > 32 && at < bytes) add(at, xsimd::batch<std::uint64_t, ArchFor<32>>());
}

static int count_at_least(const std::int32_t* keys, int count, std::int32_t least) {
  Keys reached(0);
  int at = 0;
  for (; at + key_lanes <= count; at += key_lanes)
    reached = reached - ((Keys(least - 1) - Keys::load_unaligned(keys + at)) >> 31);
  alignas(block) std::int32_t lanes[key_lanes];
  reached.store_aligned(lanes);
  int total = plain_count_at_least(keys + at, count - at, least);
  for (const std::int32_t lane : lanes) total += lane;
  return total;
}

#if defined(__AVX2__)
inline constexpr bool filters_in_lanes = true;

static int keep_at_least(const std::int32_t* keys, const std::uint32_t* values, int count,
                         std::int32_t least, std::int32_t* kept_keys, std::uint32_t* kept_values) {
  int kept = 0;
  int at = 0;
  for (; at + key_lanes <= count; at += key_lanes) {
    const Keys some = Keys::load_unaligned(keys + at);
    const unsigned mask = top_bits(as<Words>(Keys(least - 1) - some));
    pack(Words::load_unaligned(values + at), mask, kept_values + kept);
    pack(as<Words>(some), mask, reinterpret_cast<std::uint32_t*>(kept_keys + kept));
    kept += count_bits(mask);
  }
  return kept + plain_keep_at_least(keys + at, values + at, count - at, least, kept_keys + kept,
                                    kept_values + kept);
}

/// Appends a child for each entry whose piece is available and whose colours differ from `facing`
/// in each part of `Unlike`.
template <std::uint32_t Unlike>
static inline std::uint32_t* append_available(const std::uint32_t* available,
                                              const std::uint32_t* entries, std::uint32_t count,
                                              std::uint32_t facing, std::uint32_t parent,
                                              std::uint32_t* out) {
  const std::uint32_t* end = entries + count;
  do {
    const Words some = Words::load_unaligned(entries);
    Words wanted = shift_each_left(words_at(available, some), some >> entry_bit_shift);
    const Words differences = some ^ Words(facing << entry_colours_shift);
    // The negative of a number that is not zero has its top bit set.
    if constexpr ((Unlike & first_colour) != 0)
      wanted &= Words(0U) - (differences & Words(first_colour << entry_colours_shift));
    if constexpr ((Unlike & second_colour) != 0)
      wanted &= Words(0U) - (differences & Words(second_colour << entry_colours_shift));
    out = pack((some & Words(1023U << child_code_shift)) | Words(parent), top_bits(wanted), out);
    entries += Words::size;
  } while (entries < end);
  return out;
}
#else
// Without a permute of 32 bytes, the plain filters are faster.
inline constexpr bool filters_in_lanes = false;
static constexpr auto* keep_at_least = plain_keep_at_least;
template <std::uint32_t Unlike, class... Arguments>
std::uint32_t* append_available(Arguments... arguments);
#endif

}  // namespace e2lab::kernels
