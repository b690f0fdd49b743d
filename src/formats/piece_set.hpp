#pragma once

#include "src/formats/document.hpp"

namespace e2lab {

inline const std::vector<std::string> side_orders = {"urdl", "udlr", "uldr"};

/// Four numbers for each piece, as a file has them, and what else it says about them.
struct PieceSet {
  /// Works out the size, the grey and the side order where they are open, and says what it assumed.
  /// Pieces keep their numbers and base rotations, which lists of placements rely on.
  [[nodiscard]] Puzzle puzzle(const ReadOptions& options) const;
  /// Whether they can be the pieces of a puzzle that has a solution.
  [[nodiscard]] bool is_sound() const;

  std::vector<std::array<int, 4>> numbers;  ///< -1 is grey
  Grid grid;
  std::string stated_order;
  /// The side order that is usual for this kind of file.
  std::string usual_order = "urdl";
  /// `stated_order` is the user's, and not even the official set overrules it.
  bool by_hand = false;
};

/// How many colours occur an odd number of times. In a solvable set none does.
int odd_colours(const std::vector<Sides>& pieces);

}  // namespace e2lab
