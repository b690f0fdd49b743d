#pragma once

#include "src/exact/region.hpp"

namespace e2lab {

/// A large partial fill without a break, made from any fill: it lifts pieces until no break is
/// left, and then places whatever fits.
Board without_breaks(const Region& region, Board board);

}  // namespace e2lab
