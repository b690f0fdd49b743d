#pragma once

#include "src/search/context.hpp"

namespace e2lab {

struct LoopChoices {
  Choice destroy;
  Choice repair;
  Choice accept;
  Choice restart;
};

/// Destroys and repairs `opening.board` until the budget is spent, and returns the best board.
LoopResult run_repair_loop(Context& context, const LoopChoices& choices, const Opening& opening);

}  // namespace e2lab
