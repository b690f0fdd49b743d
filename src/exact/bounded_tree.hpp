#pragma once

#include <optional>

#include "src/exact/region.hpp"
#include "src/exact/tree.hpp"
#include "src/util/stop.hpp"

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

/// A search that allows breaks has a bit for each rotation of each piece on offer.
inline constexpr int most_bounded_pieces = 128;

/// The fills of one scheme with at most `allowance` breaks, under either rules, by branch and
/// bound. Null if the scheme has none to add.
std::unique_ptr<Tree> bounded_tree(const Region& region, const Scheme& scheme, int allowance);

struct BestFill {
  /// With the fewest breaks, if a fill was found.
  std::optional<Board> board;
  /// The search ran to its end. With no board, every fill has more breaks than were allowed.
  bool settled = false;
  std::uint64_t nodes = 0;
};

/// The best fill with at most `most_breaks`, on one thread. It allows no break, then one, and so
/// on; so the first fill is the best. The region may have `most_bounded_pieces` on offer.
BestFill best_fill(const Region& region, int most_breaks, std::uint64_t most_nodes = UINT64_MAX,
                   const Stop& stop = never_stop);

}  // namespace e2lab
