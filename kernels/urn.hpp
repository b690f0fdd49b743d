#pragma once

#include <cstddef>
#include <cstdint>

namespace e2lab::kernels {

/// A cell has 0 to 4 conflicts.
inline constexpr int cell_classes = 5;

/// Divides a list into classes, whose cells have one weight. A draw picks a class by the weight of
/// the cells that it has left, and then one of those uniformly.
struct ClassUrn {
  /// The place after the last cell of each class. The spare one lets the lanes read them in pairs.
  std::int16_t ends[cell_classes + 1];
  std::int32_t weights[cell_classes];  ///< of one cell; those of all cells add up to less than 2^31
};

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
  int tag;                  ///< for the operator that made it
  const ClassUrn* classes;  ///< in place of the groups, unless it is null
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

/// A number below `count`, from such bits.
template <class Word>
static inline Word scale_below(Word bits, Word count) {
  return ((bits >> (32 - draw_bits)) * count) >> draw_bits;
}

template <class Word>
static inline Word draw_below(Word counter, Word count) {
  return scale_below(draw_word(counter), count);
}

/// A fraction, so far below 1 that its product with a number rounds to less than that.
static inline float fraction_of(std::uint32_t bits) {
  return static_cast<float>(static_cast<std::int32_t>(bits >> 9U)) * 0x1p-23F;
}

/// A hole's noise is two halves: the counter of its first place, and the step to the next one's.
static inline std::uint32_t draw_counter(std::uint64_t noise, int place) {
  return static_cast<std::uint32_t>(noise) +
         static_cast<std::uint32_t>(place) * static_cast<std::uint32_t>(noise >> 32U);
}

/// Picks a class, and takes one cell's weight out of `shares`: the weight of all cells up to the
/// end of each class, `stride` apart. It leaves `bits` fit to pick the cell.
static inline std::uint32_t take_class(const std::int32_t (&weights)[cell_classes],
                                       std::int32_t* shares, std::ptrdiff_t stride,
                                       std::uint32_t& bits) {
  constexpr int last = cell_classes - 1;
  const auto ticket =
      static_cast<std::int32_t>(fraction_of(bits) * static_cast<float>(shares[last * stride]));
  // Times 2^32 over the golden ratio, any range of words spreads evenly over all.
  bits *= 0x9E3779B9U;
  std::int32_t within[last];  // all ones from the class on
  std::int32_t chosen = last;
  std::int32_t weight = weights[last];
  for (int each = 0; each < last; ++each) {
    chosen += within[each] = ticket < shares[each * stride] ? -1 : 0;
    weight += within[each] & (weights[each] - weights[each + 1]);
  }
  for (int each = 0; each < last; ++each) shares[each * stride] -= within[each] & weight;
  shares[last * stride] -= weight;
  return chosen;
}

}  // namespace e2lab::kernels
