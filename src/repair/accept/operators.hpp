#pragma once

#include "src/repair/accept/anneal.hpp"
#include "src/repair/accept/descent.hpp"
#include "src/repair/accept/late.hpp"

namespace e2lab {

/// The accept axis: whether a fill that changes `score` by `gain` is kept. Each has
/// `bool accepts(int score, int gain, Random&)`, and may have `void cool(double progress)`.
using Accept = std::variant<NotWorseAccept, StrictAccept, AnnealAccept, LateAccept>;

}  // namespace e2lab
