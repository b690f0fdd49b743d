#pragma once

#include "src/exact/schemes.hpp"
#include "src/exact/tree.hpp"

namespace e2lab {

/// A search that allows breaks has a bit for each rotation of each piece on offer.
inline constexpr int most_bounded_pieces = 128;

/// The fills of one scheme with at most `allowance` breaks, under either rules, by branch and
/// bound. Null if the scheme has none to add.
std::unique_ptr<Tree> bounded_tree(const Region& region, const Scheme& scheme, int allowance);

}  // namespace e2lab
