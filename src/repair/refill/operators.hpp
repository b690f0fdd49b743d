#pragma once

#include "src/repair/refill/assignment.hpp"
#include "src/repair/refill/best_fit.hpp"
#include "src/repair/refill/exact.hpp"

namespace e2lab {

/// The repair axis: how a hole is filled again. Each has `int refill(WorkBoard&, Random&, Hole&)`,
/// which returns the change in score, and leaves the fill for the board to commit or drop.
using Repair =
    std::variant<GreedyRepair, JitterRepair, InOrderRepair, ExactRepair, AssignmentRepair>;

}  // namespace e2lab
