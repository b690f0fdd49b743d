#pragma once

#include <span>

#include "src/puzzle/puzzle.hpp"

namespace e2lab {

/// The cells that an exact search fills, with the pieces that `board` does not hold.
///
/// A fill's breaks are the seams of these cells that do not score. A seam with an empty cell
/// outside the region does not count.
struct Region {
  /// Lifts the pieces in `own_cells`.
  Region(const Puzzle& own_puzzle, Board own_board, std::vector<int> own_cells,
         Rules own_rules = Rules::legal);
  /// All the empty cells of `board`.
  static Region of_empty_cells(const Puzzle& puzzle, const Board& board);

  [[nodiscard]] int size() const { return static_cast<int>(cells.size()); }
  [[nodiscard]] int breaks_in(const Board& filled) const;
  /// Of the turns of a whole board that are fills of this region too, whether it shows the
  /// smallest colours.
  [[nodiscard]] bool is_first_of_its_turns(const Board& fill) const;
  /// The board with `path` in the first cells of `order`.
  [[nodiscard]] Board with(std::span<const int> order, std::span<const Code> path) const;

  const Puzzle* puzzle;
  Rules rules;
  Board board;
  std::vector<int> cells;
  /// In the order in which they are tried.
  std::vector<int> pieces;
};

/// Equal pieces are offered one at a time, so that no fill is found twice. By place in `pieces`:
/// the next equal one, or -1.
std::vector<int> next_twins(const Puzzle& puzzle, std::span<const int> pieces);

/// How many rotations of a piece look different.
int distinct_rotations(const Sides& piece);

/// A large partial fill without a break, made from any fill: it lifts pieces until no break is
/// left, and then places whatever fits.
Board without_breaks(const Region& region, Board board);

}  // namespace e2lab
