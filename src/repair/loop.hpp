#pragma once

#include "src/run/context.hpp"
#include "src/run/result.hpp"
#include "src/variant/recipe.hpp"

namespace e2lab {

/// Destroys and repairs `opening.board` until the budget is spent, and returns the best board.
LoopResult run_repair_loop(const Context& context, const Recipe& recipe, const Opening& opening);

}  // namespace e2lab
