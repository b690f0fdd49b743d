#include "src/engine/solve.hpp"

#include <algorithm>

#include "tests/support.hpp"

namespace e2lab {
namespace {

TEST(Solve, StopsAtAScoreThatCannotBeBeaten) {
  Trial trial(made_up(4, 4, 4));
  *std::ranges::max_element(trial.puzzle.pieces.front()) = 9;
  ASSERT_EQ(score_bound(trial.puzzle), 23);
  SolveRequest request{solve_recipe(), trial.spec};
  request.spec.budget.seconds = 1e6;
  std::vector<int> scores;
  request.attempted = [&](const Attempt& attempt) { scores.push_back(attempt.result.score); };
  solve(Engine(trial.machine), request);
  EXPECT_EQ(std::ranges::count(scores, 23), 1);
}

TEST(Solve, AHurriedBeamIsRepeatedByItsRecipeAndTape) {
  const std::atomic<bool> hurry = true;
  for (const double seconds : {0.0, 10.0}) {
    Trial trial(made_up(9, 9, 12));
    SolveRequest request{solve_recipe(), trial.spec};
    request.spec.budget.seconds = seconds;
    Machine hurried = trial.machine;
    hurried.hurry = &hurry;
    const Attempt attempt = solve(Engine(hurried), request);
    EXPECT_TRUE(attempt.recipe.paced());
    trial.spec.budget = attempt.budget;
    trial.spec.replay = attempt.result.tape;
    EXPECT_EQ(trial.run(attempt.recipe.text(), 0).loop.board, attempt.result.loop.board);
  }
}

}  // namespace
}  // namespace e2lab
