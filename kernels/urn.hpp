#pragma once

#include <cstdint>

namespace e2lab::kernels {

/// What one hole is drawn from: a list of cells, of which it takes `count`.
///
/// The list falls into up to four groups. Each group is shuffled within itself, and then the first
/// cells are taken. The list never changes, so any number of holes may be drawn from it at once.
struct Urn {
  const std::int16_t* slots;  ///< at least one can be read, even if `count` is 0
  /// The last place of each group in 16 bits, lowest first; spare ones repeat the one before. 0
  /// takes the cells as they are listed.
  std::uint64_t groups;
  int count;
  int tag;  ///< for the operator that made it
};

/// Times a place, it ends every group there.
inline constexpr std::uint64_t every_group = 0x0001000100010001;

static inline int last_of_group(const Urn& urn, int group) {
  return static_cast<std::uint16_t>(urn.groups >> (16 * group));
}

// The two multipliers are those of Chris Wellons's hash "lowbias32".
inline constexpr std::uint32_t draw_multipliers[2] = {0x7feb352dU, 0x846ca68bU};
/// A draw has 22 bits, so that its product with a count of up to 1024 fits 32.
inline constexpr int draw_bits = 22;

/// Random bits, from a counter that has no state but itself. `Word` is 32 bits, or a vector of
/// those.
template <class Word>
static inline Word draw_word(Word counter) {
  counter = (counter ^ (counter >> 16)) * Word(draw_multipliers[0]);
  return (counter ^ (counter >> 15)) * Word(draw_multipliers[1]);
}

/// Likewise a number below `count`.
template <class Word>
static inline Word draw_below(Word counter, Word count) {
  return ((draw_word(counter) >> (32 - draw_bits)) * count) >> draw_bits;
}

/// A hole's noise is two halves: the counter of its first place, and the step to the next one's.
static inline std::uint32_t draw_counter(std::uint64_t noise, int place) {
  return static_cast<std::uint32_t>(noise) +
         static_cast<std::uint32_t>(place) * static_cast<std::uint32_t>(noise >> 32U);
}

}  // namespace e2lab::kernels
