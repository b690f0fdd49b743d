#pragma once

#include <optional>

#include "src/exact/bounded_tree.hpp"

namespace e2lab {

struct BestFill {
  /// With the fewest breaks, if a fill was found.
  std::optional<Board> board;
  /// The search ran to its end. With no board, every fill has more breaks than were allowed.
  bool settled = false;
  std::uint64_t nodes = 0;
};

/// The best fill with at most `most_breaks`, on one thread. It allows no break, then one, and so
/// on; so the first fill is the best. The region may have `most_bounded_pieces` on offer.
BestFill best_fill(const Region& region, int most_breaks,
                   const Tree::GiveUp& give_up = Tree::never);

}  // namespace e2lab
