#pragma once

#include "src/repair/destroy/adaptive.hpp"
#include "src/repair/destroy/band.hpp"
#include "src/repair/destroy/component.hpp"
#include "src/repair/destroy/mismatched.hpp"
#include "src/repair/destroy/none.hpp"
#include "src/repair/destroy/random.hpp"
#include "src/repair/destroy/random_range.hpp"
#include "src/repair/destroy/scattered.hpp"

namespace e2lab {

/// The destroy axis: which cells an iteration lifts. Each has `Urn urn(WorkBoard&, Random&)`, which
/// may be asked for iterations in any order, and whose urns hold until the board changes. It may
/// say that its holes' `sizes_vary` widely, or that its urns hold only `one_at_a_time`.
using Destroy = std::variant<MismatchedDestroy, RandomDestroy, RandomRangeDestroy, BandDestroy,
                             ComponentDestroy, ScatteredDestroy, AdaptiveDestroy, NoDestroy>;

}  // namespace e2lab
