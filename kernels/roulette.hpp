#pragma once

#include "kernels/conflicts.hpp"
#include "kernels/roulette_data.hpp"
#include "kernels/urn.hpp"

// Draws by a weight for each cell. The compiler turns these loops into each instruction set's
// vectors; none adds floats, so all give the same cells.

namespace e2lab::kernels {

static inline std::uint8_t lesser(std::uint8_t one, std::uint8_t other) {
  return one < other ? one : other;
}

/// Ages the cells, and lists those whose code is not the one that `inputs` remembers.
static inline int note_change(const std::int16_t* __restrict codes, int blocks,
                              CellInputs& __restrict inputs, std::int16_t* changed) {
  const auto compare = [&](std::ptrdiff_t index) {
    const std::ptrdiff_t first = (index + 1) * block;
    alignas(block) std::uint8_t same[block];
    for (int i = 0; i < block; ++i) same[i] = codes[first + i] == inputs.code[first + i] ? 0xFF : 0;
    return equal_mask(same, 0);
  };
  const int count = list_bits<2>(compare, blocks, changed);
  for (std::ptrdiff_t at = block; count > 0 && at <= std::ptrdiff_t{blocks} * block; at += block) {
    for (std::ptrdiff_t i = at; i < at + block; ++i)
      inputs.age[i] = lesser(inputs.age[i] + 1, most_age);
  }
  for (int k = 0; k < count; ++k) {
    inputs.code[changed[k]] = codes[changed[k]];
    inputs.age[changed[k]] = 0;
  }
  return count;
}

static inline void measure_near(const std::int16_t* changed, int count, int blocks,
                                CellInputs& inputs) {
  for (std::ptrdiff_t at = block; at <= std::ptrdiff_t{blocks} * block; at += block) {
    for (std::ptrdiff_t i = at; i < at + block; ++i) inputs.near[i] = most_near;
  }
  for (int k = 0; k < count; ++k) {
    const std::uint8_t row = inputs.row[changed[k]];
    const std::uint8_t column = inputs.column[changed[k]];
    for (std::ptrdiff_t at = block; at <= std::ptrdiff_t{blocks} * block; at += block) {
      for (std::ptrdiff_t i = at; i < at + block; ++i) {
        inputs.near[i] = lesser(inputs.near[i],
                                lesser(inputs.row[i] - row, row - inputs.row[i]) +
                                    lesser(inputs.column[i] - column, column - inputs.column[i]));
      }
    }
  }
}

static void key_cells(const std::int16_t* codes, const std::uint8_t* __restrict conflicts,
                      int blocks, CellInputs& __restrict inputs) {
  if (inputs.age_stride != 0 || inputs.near_stride != 0) {
    std::int16_t changed[max_cells + list_slack];
    const int count = note_change(codes, blocks, inputs, changed);
    if (count > 0 && inputs.near_stride != 0) measure_near(changed, count, blocks, inputs);
  }
  for (std::ptrdiff_t at = block; at <= std::ptrdiff_t{blocks} * block; at += block) {
    for (std::ptrdiff_t i = at; i < at + block; ++i) {
      inputs.key[i] = (conflicts[i] * inputs.conflicts_stride + inputs.age[i] * inputs.age_stride +
                       inputs.near[i] * inputs.near_stride + 1) &
                      inputs.is_free[i];
    }
  }
}

static int spin_roulette(const Roulette& roulette, std::uint64_t noise, int wanted,
                         std::int16_t* drawn) {
  constexpr int spins = 8;  // at once
  const int sectors = roulette.sectors;
  const float total = roulette.sector_sums[sectors - 1];
  std::uint8_t fresh[board_slots];
  for (int at = 0; at < sectors * sector; at += block) __builtin_memset(fresh + at, 1, block);
  std::ptrdiff_t size = 0;
  for (int round = 0; round < 4 + wanted / 2; ++round) {
    float fractions[2 * spins];
#pragma GCC unroll 1
    for (int i = 0; i < 2 * spins; ++i)
      fractions[i] = fraction_of(draw_word(draw_counter(noise, 2 * spins * round + i)));
    // A sector first, and then a slot of it. In loops of their own, no spin waits for another.
    std::size_t landed[spins];
    for (int i = 0; i < spins; ++i)
      landed[i] = sixteen_up_to(roulette.sector_sums, fractions[i] * total);
    for (int first = 16; first + 1 < sectors; first += 16) {
      for (int i = 0; i < spins; ++i)
        landed[i] += sixteen_up_to(roulette.sector_sums + first, fractions[i] * total);
    }
    for (int i = 0; i < spins; ++i) {
      const float* sums = roulette.slot_sums + landed[i] * sector;
      landed[i] = landed[i] * sector + sixteen_up_to(sums, fractions[spins + i] * sums[sector - 1]);
    }
    std::uint8_t is_new[spins];
    for (int i = 0; i < spins; ++i) {
      is_new[i] = fresh[landed[i]];
      fresh[landed[i]] = 0;
    }
    for (int i = 0; i < spins; size += is_new[i++])
      drawn[size] = static_cast<std::int16_t>(block + landed[i]);
    if (size >= wanted) return wanted;
  }
  return static_cast<int>(size);
}

}  // namespace e2lab::kernels
