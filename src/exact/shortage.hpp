#pragma once

#include <algorithm>

#include "src/puzzle/puzzle.hpp"

namespace e2lab {

/// A lower bound on the breaks to come, from the colours alone. A side is open if it is placed and
/// faces a cell to be filled; a colour's surplus is its sides on offer less its open ones.
struct Shortage {
  /// Changes a colour's surplus.
  void move(int& surplus, int change) {
    const int before = surplus;
    surplus += change;
    open += std::max(-surplus, 0) - std::max(-before, 0);
    unpaired += std::max(-surplus, surplus & 1) - std::max(-before, before & 1);
  }

  /// `all_pair` if every coloured side on offer must end in a seam of the region.
  [[nodiscard]] int breaks(bool all_pair) const {
    return all_pair ? std::max(open, (unpaired + 1) / 2) : open;
  }

  int open = 0;      ///< open sides beyond the supply: each is a break
  int unpaired = 0;  ///< all sides that find no partner: a break takes two
};

}  // namespace e2lab
