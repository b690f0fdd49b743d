#pragma once

#include "src/beam/cell_lists.hpp"

namespace e2lab {

/// What a level of a `FitTable` stands for, in nats.
inline constexpr double nats_a_level = 0.3;

/// How well a cell can be filled, for each pair of colours that may face two of its sides. Only
/// placements that match the cell's fixed sides count.
///
/// The colour estimate knows how common each colour is. A pair's level says what that misses: it
/// rises with the logarithm of the placements that fit the pair, over those that its two colours
/// would promise. It is 0 if none fits.
class FitTable {
 public:
  /// A second side of -1 is always faced by grey.
  FitTable(const Puzzle& puzzle, std::span<const Code> codes, const CellKind& kind,
           std::array<int, 2> sides);

  /// By the first colour * the number of colours, grey included, + the second.
  [[nodiscard]] const std::uint8_t* levels() const { return levels_.data(); }
  /// Likewise, 256 bits each: the pieces that fit. The levels then presume that one of them is
  /// known to be unused. Null for a puzzle with more pieces.
  [[nodiscard]] const std::uint8_t* pieces() const { return pieces_.data(); }

 private:
  std::vector<std::uint8_t> levels_;
  Buffer<std::uint8_t> pieces_;
};

}  // namespace e2lab
