#pragma once

#include "src/repair/accept/anneal.hpp"
#include "src/repair/accept/descent.hpp"
#include "src/repair/accept/formula.hpp"
#include "src/repair/accept/late.hpp"

namespace e2lab {

/// The accept axis: whether a fill that changes the score by `gain` is kept. Each has
/// `bool accepts(Scores, int gain, Random&)`, and may have `void set_moment(Moment)`.
using Accept = std::variant<NotWorseAccept, StrictAccept, AnnealAccept, LateAccept, FormulaAccept>;

}  // namespace e2lab
