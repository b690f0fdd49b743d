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

/// The destroy axis: which cells an iteration lifts. Each has
/// `Lifting choose(WorkBoard&, Random&, Lifting)` for both kinds of src/repair/lifting.hpp, and may
/// have `void learn(Outcome)` or a `foresight`.
using Destroy = std::variant<MismatchedDestroy, RandomDestroy, RandomRangeDestroy, BandDestroy,
                             ComponentDestroy, ScatteredDestroy, AdaptiveDestroy, NoDestroy>;

}  // namespace e2lab
