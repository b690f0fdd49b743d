#pragma once

#include "src/engine/engine.hpp"

// The policy of `solve`: which searches to run, for how long, and when to stop.

namespace e2lab {

/// One search of a solve, as a run of its own: its recipe, budget and tape repeat it.
struct Attempt {
  int number = 0;
  Recipe recipe;
  Budget budget;
  RunResult result;
  bool proved = false;  ///< of a solve's best attempt: no board scores more
};

struct SolveRequest {
  /// From `solve_recipe`.
  Recipe recipe;
  /// With seconds, beams follow one another until they are spent. Without, there is one beam, of
  /// the recipe's width.
  RunSpec spec;
  /// Each number has a random stream of its own.
  int first_attempt = 0;
  /// Told every search that gave a board.
  std::function<void(const Attempt&)> attempted = [](const Attempt&) {};
  /// Told when a beam could not get its memory.
  std::function<void()> short_of_memory = [] {};
};

/// The strongest search.
Recipe solve_recipe();
/// If the recipe's width is beyond `memory`, makes it keep as many states as fit, unless it says
/// how many to keep. Returns whether it did. `start` has the pieces that are placed already.
bool keep_within(Recipe& recipe, const Puzzle& puzzle, const Board& start, std::size_t memory);
/// Refuses a recipe that is more than that search with other parameters.
void require_solve_recipe(const Recipe& recipe);

/// Returns the best attempt. Short beams come first, so that there is a board early and an easy
/// puzzle is soon done, and then one with all the time that is left. With few cells to fill, the
/// exact search gets a turn before each. It stops at the target, at a board that is proved best,
/// and when the machine is hurried. If memory runs out, it goes on with less.
Attempt solve(const Engine& engine, const SolveRequest& request);

}  // namespace e2lab
