#include <algorithm>

#include "src/dfs/break_one.hpp"
#include "src/formats/json.hpp"
#include "tests/support.hpp"

namespace e2lab {
namespace {

/// Between them, every operator.
const std::vector<std::string> recipes = {
    "destroy=weighted; accept=threshold",
    "destroy=window; accept=record; restart=kick(50, 4)",
    "destroy=related; accept=deluge",
    "destroy=recent; repair=in-order; accept=anneal",
    "destroy=adaptive(pool=[weighted(weight=row * progress), related]); accept=formula(exp(gain))",
    "start=greedy",
    "start=board; destroy=none",
    "start=random; destroy=random; repair=jitter; accept=anneal; restart=kick(50)",
    "start=greedy-rare; destroy=band; accept=late; restart=revert(50)",
    "start=dfs; destroy=component; accept=strict",
    "start=frame; destroy=random-range; repair=in-order",
    "start=cas(width=32, rings=2); destroy=adaptive",
    "start=cas(width=32, shell=guided); destroy=mismatched(6); repair=exact",
    "start=exact(nodes=500, breaks=2); destroy=random(10); repair=exact(10, 300)",
    "start=guided(width=300); destroy=scattered; repair=assignment"};

TEST(Run, TheRecipesOfTheseTestsCoverEveryOperator) {
  for (const Axis axis : all_axes) {
    for (const OperatorInfo* info : operators_of(axis)) {
      EXPECT_TRUE(std::ranges::any_of(recipes, [&](const std::string& text) {
        return Recipe(text)[axis].info == info;
      })) << info->name;
    }
  }
}

TEST(Run, EveryOperatorGivesALegalBoardOfAnyShape) {
  for (const Puzzle& puzzle :
       {made_up(2, 2, 2), made_up(2, 2, 3, 4), made_up(2, 7, 3, 1), made_up(3, 3, 1),
        made_up(7, 7, 12, 6), made_up(5, 12, 40, 3), made_up(32, 32, 63, 9)}) {
    for (const std::string& recipe : recipes) {
      const RunResult result = Trial(puzzle).run(recipe, 100);
      EXPECT_TRUE(is_legal(puzzle, result.loop.board)) << recipe << " on " << puzzle.name;
      EXPECT_GE(result.score, score_of(puzzle, result.opening.board));
    }
  }
}

TEST(Run, SiblingsShareAStartAndPuzzlesDoNot) {
  const Board start = Trial(instance(0)).run("destroy=random", 1).opening.board;
  EXPECT_EQ(Trial(instance(0)).run("accept=strict", 1).opening.board, start);
  EXPECT_NE(Trial(instance(0)).context.stream(0).bits(),
            Trial(instance(1)).context.stream(0).bits());
}

TEST(Run, EventsRiseFromTheStartToTheFinalScore) {
  const RunResult result = Trial(instance(0)).run("destroy=random; accept=anneal(1, 0.1)", 5000);
  const std::vector<Event>& events = result.loop.events;
  EXPECT_EQ(result.loop.iterations, 5000U);
  EXPECT_EQ(events.front().score, result.start_score);
  EXPECT_GT(result.score, result.start_score);
  EXPECT_EQ(std::ranges::adjacent_find(events, std::greater_equal{}, &Event::score), events.end());
}

TEST(Run, StopsAtATargetOrAStall) {
  Trial trial(instance(0));
  trial.spec.budget.target = trial.run("destroy=none").score + 5;
  const LoopResult reached = trial.run("destroy=random", 1'000'000).loop;
  EXPECT_EQ(reached.iterations, reached.events.back().iteration);
  trial.spec.budget = {.stall = 70};
  const LoopResult stalled = trial.run("destroy=random", 1'000'000).loop;
  EXPECT_EQ(stalled.iterations, stalled.events.back().iteration + 70);
}

TEST(Run, AHoleOfPinsAloneDoesNotEndTheRun) {
  auto [puzzle, board] = generate_puzzle({4, 4}, 20, 0, 1);
  puzzle.pins = {{5, board[10]}, {10, board[5]}, {6, board[9]}, {9, board[6]}};
  EXPECT_EQ(Trial(puzzle, Rules::study).run("destroy=mismatched(1)", 500).loop.iterations, 500U);
}

TEST(Run, ATimedRunRepeatsFromItsTape) {
  for (const char* text :
       {"destroy=random; accept=anneal", "start=dfs", "start=guided(width=0); destroy=none"}) {
    Trial trial(official_puzzle());
    trial.spec.budget.seconds = 0.03;
    const RunResult first = trial.run(text, 0);
    trial.spec.replay = first.tape;
    const LoopResult again = trial.run(text, 0).loop;
    EXPECT_EQ(again.board, first.loop.board) << text;
    EXPECT_EQ(again.iterations, first.loop.iterations);
  }
}

TEST(Engine, AGroupGivesWhatItsRunsGiveAlone) {
  const std::vector<Puzzle> puzzles = {instance(0), instance(1), made_up(6, 6, 5)};
  std::vector<RunSpec> specs;
  specs.reserve(puzzles.size());
  for (const Puzzle& puzzle : puzzles) specs.push_back({&puzzle, Rules::legal, {2000}});
  const Engine engine({&kernels::best_kernels()});
  for (const Recipe& recipe : {Recipe("destroy=random"), Recipe("destroy=none")}) {
    std::size_t finished = 0;
    const auto compare = [&](std::size_t run, const RunResult& result) {
      ++finished;
      EXPECT_EQ(result.loop.board, engine.run(recipe, specs[run]).loop.board);
    };
    engine.run_group(recipe, specs, compare);
    EXPECT_EQ(finished, specs.size());
  }
}

TEST(Run, AStoppedRunHasNoResult) {
  const Stop stop(nullptr, 0);
  for (const std::string& recipe : recipes) {
    if (!Recipe(recipe).loops()) continue;
    Trial trial(official_puzzle());
    trial.machine.stop = &stop;
    EXPECT_THROW(trial.run(recipe), Interrupted);
  }
}

// The figures are those of the reference program, after 20,000,000 nodes.
TEST(FullSizeBreakOne, GivesTheReferenceScoreAndDepthOnEachInstance) {
  const std::vector<std::pair<int, int>> expected = {{401, 227}, {359, 197}, {365, 200}, {366, 200},
                                                     {393, 220}, {359, 197}, {361, 198}, {403, 226},
                                                     {364, 199}, {362, 198}};
  for (int number = 0; number < 10; ++number) {
    const Puzzle puzzle = instance(number);
    BreakOneSearch search(puzzle, Rules::study, kernels::best_kernels());
    search.search(20'000'000);
    EXPECT_EQ(std::pair(score_of(puzzle, search.best_board()), search.deepest()), expected[number]);
  }
}

TEST(FullSizeBreakOne, GivesThePublishedScoreAndDepth) {
  const Puzzle puzzle = instance(0);
  BreakOneSearch search(puzzle, Rules::study, kernels::best_kernels());
  search.search(185'134'848);
  EXPECT_EQ(std::pair(score_of(puzzle, search.best_board()), search.deepest()),
            std::pair(429, 242));
}

}  // namespace
}  // namespace e2lab
