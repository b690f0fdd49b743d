#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "src/puzzle/puzzle.hpp"

namespace e2lab {

/// Keys are integers, so that sums are exact in any order: this many to one nat.
inline constexpr int key_unit = 1024;

inline std::int32_t to_key(double nats) {
  return static_cast<std::int32_t>(std::lround(nats * key_unit));
}

/// How many ways the sides of one colour can still be paired, as a logarithm, for `unused` sides on
/// unused pieces and `open` placed sides that face an empty cell. A side may also stay unpaired, at
/// the weight `slack`; that keeps the estimate finite, and makes it feel shortage and parity.
/// `focus` adds that share of ln(unused!), which favours a pool that is left with few colours.
///
/// The tables hold its changes, indexed by the tally `unused * row + open`.
struct ColourEstimate {
  ColourEstimate(int most_unused, int most_open, double slack, double focus);

  /// A side leaves the pool to face a placed piece. It may be read one row below tally 0.
  [[nodiscard]] const std::int32_t* closes() const { return &padded_closes[row]; }

  int open_bits;
  int row;                            ///< 1 << `open_bits`
  std::vector<std::int32_t> opens;    ///< a side leaves the pool to face an empty cell
  std::vector<std::int32_t> release;  ///< an open side gets a neighbour
  std::vector<std::int32_t> padded_closes;
};

}  // namespace e2lab
