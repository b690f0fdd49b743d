#pragma once

#include <string_view>

#include "src/run/context.hpp"
#include "src/run/result.hpp"
#include "src/variant/recipe.hpp"

namespace e2lab {

/// A hash of the boards that a fixed set of runs gives; a test recomputes it. It changes whenever
/// a seed would give another board, and runs with different signatures never share a file.
inline constexpr std::string_view engine_signature = "af08ff0befceaf3a";

struct RunResult {
  Opening opening;
  LoopResult loop;  ///< holds the final board, even if no loop ran
  int start_score = 0;
  int score = 0;
  int rim_faults = 0;
};

/// The start operator and then the loop. The scores come from the canonical scorer.
RunResult run_recipe(Context context, const Recipe& recipe);

}  // namespace e2lab
