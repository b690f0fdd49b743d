#pragma once

#include "src/exact/region.hpp"

namespace e2lab {

/// An order of a region's cells that holds its first cells to a share of the breaks.
///
/// Breaks cost a search most when they come first, with every piece on offer. But of two halves of
/// a region, one has at most half of a fill's breaks. So one scheme begins with each half and
/// allows it no more than that, and does the same within the half.
struct Scheme {
  struct Half {
    int cells;
    /// The scheme of the first half has found the fills with an even split.
    bool second;
  };

  /// By depth: the most breaks up to and with that cell. Negative if other schemes have every fill.
  [[nodiscard]] std::vector<int> caps(int allowance) const;

  std::vector<int> order;
  std::vector<Half> halves;  ///< with which the order begins, the largest first
};

/// Between them they have every fill.
std::vector<Scheme> schemes_for(const Region& region);

}  // namespace e2lab
