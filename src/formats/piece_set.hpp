#pragma once

#include "src/formats/document.hpp"

namespace e2lab {

inline const std::vector<std::string> side_orders = {"urdl", "udlr", "uldr"};
/// The number for grey may be past the limit on colours.
inline constexpr int max_grey = 65535;

/// Four numbers for each piece, as a file has them, and what else it says about them.
struct PieceSet {
  struct Piece {
    std::string place;           ///< such as "line 3"
    std::array<int, 4> numbers;  ///< -1 is grey
  };

  /// Works out the size, the grey and the side order where they are open, and says what it assumed.
  /// Pieces keep their numbers and base rotations, which lists of placements rely on.
  [[nodiscard]] Puzzle puzzle(const ReadOptions& options) const;
  /// Whether they can be the pieces of a puzzle that has a solution.
  [[nodiscard]] bool is_sound(const ReadOptions& options) const;

  std::vector<Piece> pieces;
  Grid grid;
  std::vector<Pin> pins;
  std::string stated_order;
  /// Its format leaves nothing open, so the pieces need not even make a grey rim.
  bool all_stated = false;
};

void warn_if_unsolvable(const std::vector<Sides>& pieces, const ReadOptions& options);

}  // namespace e2lab
