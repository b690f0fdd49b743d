#pragma once

#include "kernels/urn.hpp"
#include "kernels/weighted_urn.hpp"

namespace e2lab::kernels {

/// The place in the urn's list on which a try lands.
static inline std::uint32_t place_tried(const WeightedUrn& urn, std::uint64_t noise, int number) {
  const std::uint32_t word = draw_word(draw_counter(noise, number));
  const auto ticket = static_cast<std::int32_t>(word >> 1U);
  std::uint32_t span = urn.spans[0];
  for (int group = 1; group < weight_groups; ++group) {
    const std::uint32_t later = urn.spans[group];
    span = ticket > urn.last_tickets[group - 1] ? later : span;
  }
  // Times 2^32 over the golden ratio, any range of words spreads evenly over all.
  const std::uint32_t spread = word * 0x9E3779B9U >> (32 - draw_bits);
  return (span >> 16U) + (spread * (span & 0xFFFFU) >> draw_bits);
}

static inline bool passes_chance(const WeightedUrn& urn, std::uint64_t noise, int number,
                                 std::uint32_t place) {
  return draw_word(draw_counter(noise, weighted_tries + number)) <= urn.chances[place];
}

static inline int draw_one_weighted(const WeightedUrn& urn, std::uint64_t noise,
                                    std::int16_t* drawn) {
  for (int i = 0; i < weighted_tries; ++i) {
    const std::uint32_t place = place_tried(urn, noise, i);
    *drawn = urn.slots[place];
    if (urn.chances == nullptr || passes_chance(urn, noise, i, place)) return 1;
  }
  return 0;
}

// Its loops have a fixed length, and the compiler turns them into each instruction set's vectors.
static int draw_weighted(const WeightedUrn& urn, std::uint64_t noise, int size, int wanted,
                         std::int16_t* drawn) {
  if (wanted == 1) return draw_one_weighted(urn, noise, drawn);
  constexpr int tries = weighted_tries;
  alignas(block) std::uint32_t places[tries];
#pragma GCC unroll 1
  for (int i = 0; i < tries; ++i) places[i] = place_tried(urn, noise, i);
  using Slots [[gnu::vector_size(2 * tries)]] = std::int16_t;
  Slots tried = {};
  for (int i = 0; i < tries; ++i) tried[i] = urn.slots[places[i]];
  constexpr Slots order = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  Slots failed = {};
  if (urn.chances != nullptr) {
    // Slot 0 lies outside the board, and stands for a try that failed.
    for (int i = 0; i < tries; ++i) tried[i] &= passes_chance(urn, noise, i, places[i]) ? -1 : 0;
    failed = tried == 0;
  }

  // Marks in memory would find the repeats too, but each would wait on the one before.
  for (int i = 0; i < size; ++i) failed |= tried == drawn[i];
#pragma GCC unroll 16
  for (std::int16_t i = 0; i < tries - 1; ++i) failed |= (tried == tried[i]) & (order > i);
  const Slots steps = failed + 1;  // a true comparison is -1
  std::int16_t* end = drawn + size;
#pragma GCC unroll 16
  for (int i = 0; i < tries; ++i) {
    *end = tried[i];
    end += static_cast<std::uint16_t>(steps[i]);
  }
  return end - drawn < wanted ? static_cast<int>(end - drawn) : wanted;
}

}  // namespace e2lab::kernels
