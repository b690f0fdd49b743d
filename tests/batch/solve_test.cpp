#include "batch/run/solve.hpp"
#include "batch/plan/plan.hpp"
#include "tests/support.hpp"

namespace e2lab {
namespace {

class KeptSolve : public SolveSource {
 public:
  using SolveSource::SolveSource;

  Record row_of(const Job& job, RunResult result, const Machine& machine, Catalog& more) override {
    const Record& row =
        rows.emplace_back(SolveSource::row_of(job, std::move(result), machine, more));
    variants.push_back(more.variants.at(0));
    return row;
  }

  std::vector<Record> rows;
  std::vector<VariantEntry> variants;
};

std::unique_ptr<KeptSolve> solved_in(double seconds, const Puzzle& puzzle,
                                     const Stop& stop = never_stop) {
  Plan plan({.variants = {variant_named(builtin_variants(), "guided")},
             .puzzles = {},
             .made_puzzles = {puzzle}},
            {}, {});
  const Machine machine{.kernels = &kernels::best_kernels(), .stop = &stop};
  auto solve = std::make_unique<KeptSolve>(plan.job(plan.space().point(0)), plan.catalog(),
                                           Budget{.seconds = seconds}, machine);
  run_pipeline(*solve, machine);
  return solve;
}

TEST(Solve, StopsAtAScoreThatCannotBeBeaten) {
  Puzzle puzzle = made_up(4, 4, 4);
  *std::ranges::max_element(puzzle.pieces.front()) = 9;
  ASSERT_EQ(score_bound(puzzle), 23);
  const auto solve = solved_in(1e6, puzzle);
  EXPECT_EQ(std::ranges::count(solve->rows, 23, &Record::score), 1);
  EXPECT_TRUE(solve->proved());
}

TEST(Solve, GivesALargeEasyPuzzleToTheExactSearchAndAHardOneNot) {
  const auto easy = solved_in(1e3, made_up(14, 14, 63));
  EXPECT_EQ(easy->best->score, 364);
  EXPECT_LE(easy->rows.size(), 2U);
  const auto hard = solved_in(0.05, official_puzzle());
  for (const VariantEntry& search : hard->variants)
    EXPECT_THAT(search.recipe, testing::StartsWith("start=guided"));
}

TEST(Solve, TheShortestTimeGivesOneBeam) {
  EXPECT_EQ(solved_in(2e-5, official_puzzle())->rows.size(), 1U);
}

TEST(Solve, AStoppedBeamIsRepeatedByItsRecipeAndTape) {
  Stop stop;
  stop.request();
  for (const double seconds : {0.0, 10.0}) {
    Trial trial(made_up(9, 9, 12));
    const auto solve = solved_in(seconds, trial.puzzle, stop);
    ASSERT_EQ(solve->rows.size(), 1U);
    EXPECT_EQ(solve->rows[0].kind, "attempt");
    trial.spec.budget = solve->variants[0].budget();
    trial.spec.replay = solve->rows[0].tape;
    EXPECT_EQ(trial.run(solve->variants[0].recipe, 0).loop.board, solve->rows[0].board);
  }
}

}  // namespace

}  // namespace e2lab
