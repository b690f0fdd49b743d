#pragma once

#include "kernels/lanes.hpp"

// Counting and listing a board's conflicts. These run after every change of a board, on lists whose
// lengths no processor could guess, so they do a fixed amount of work where they can.

namespace e2lab::kernels {

static void count_conflicts(Conflicts& conflicts, int blocks, std::ptrdiff_t stride) {
  for (std::ptrdiff_t at = block; blocks-- > 0; at += block) {
    for (std::ptrdiff_t i = at; i < at + block; ++i) {
      conflicts.count[i] = conflicts.right[i] + conflicts.right[i - 1] + conflicts.below[i] +
                           conflicts.below[i - stride];
    }
  }
}

/// `bits_at` gives a bit for each slot of the board's block with that index.
template <int AtOnce, class BitsAt>
static inline int list_bits(const BitsAt& bits_at, int blocks, std::int16_t* slots) {
  // All sets come first, so that a wrong guess at a branch below holds up none of them.
  std::uint64_t sets[board_blocks];
  for (std::ptrdiff_t index = 0; index < blocks; ++index) sets[index] = bits_at(index);
  std::int16_t* end = slots;
  for (std::ptrdiff_t index = 0; index < blocks; ++index) {
    std::uint64_t bits = sets[index];
    volatile std::int16_t* out = end;  // or GCC would first gather them in a vector
    end += count_bits(bits);
    // Several at a time, whether or not there are as many.
    do {
      for (int i = 0; i < AtOnce; ++i, bits &= bits - 1)
        out[i] = static_cast<std::int16_t>((index + 1) * block + lowest_bit_or_any(bits));
      out += AtOnce;
    } while (bits != 0);
  }
  return static_cast<int>(end - slots);
}

static int list_slots(const std::uint8_t* plane, int value, const std::uint64_t* among, int blocks,
                      std::int16_t* slots) {
  const auto equal = [&](std::ptrdiff_t index) {
    return equal_mask(plane + (index + 1) * block, value) & among[index];
  };
  // Few cells have all four conflicts.
  return value == 4 ? list_bits<2>(equal, blocks, slots) : list_bits<4>(equal, blocks, slots);
}

static int count_slots(const std::uint8_t* plane, int value, const std::uint64_t* among,
                       int blocks) {
  int found = 0;
  for (std::ptrdiff_t index = 0; index < blocks; ++index)
    found += count_bits(equal_mask(plane + (index + 1) * block, value) & among[index]);
  return found;
}

static int list_differences(const std::uint8_t* one, const std::uint8_t* other,
                            const std::uint64_t* among, int blocks, std::int16_t* slots) {
  const auto unequal = [&](std::ptrdiff_t index) {
    const std::ptrdiff_t first = (index + 1) * block;
    alignas(block) std::uint8_t difference[block];
    for (int i = 0; i < block; ++i) difference[i] = one[first + i] ^ other[first + i];
    return ~equal_mask(difference, 0) & among[index];
  };
  return list_bits<3>(unequal, blocks, slots);
}

}  // namespace e2lab::kernels
