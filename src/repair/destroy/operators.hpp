#pragma once

#include "src/repair/destroy/adaptive.hpp"
#include "src/repair/destroy/none.hpp"

namespace e2lab {

/// The destroy axis: which cells an iteration lifts. A new operator joins members.hpp.
using Destroy = MembersAnd<AdaptiveDestroy, NoDestroy>;

}  // namespace e2lab
