#include "src/beam/mender.hpp"

#include "tests/support.hpp"

namespace e2lab {
namespace {

Board mended(const Puzzle& puzzle, const Board& start, const Board& board, std::uint64_t work) {
  Mender mender(puzzle, start, kernels::best_kernels(), Random(1));
  mender.offer(board);
  while (mender.has_hope() && mender.work() < work) mender.advance();
  return mender.best();
}

TEST(Mender, PutsBackPiecesThatAreInEachOthersCellsAndThenStops) {
  const auto [puzzle, solution] = generate_puzzle({10, 10}, 16, 0, 1);
  Board shuffled = solution;
  std::swap(shuffled[22], shuffled[77]);
  std::swap(shuffled[22], shuffled[45]);
  std::swap(shuffled[3], shuffled[6]);
  EXPECT_EQ(score_of(puzzle, mended(puzzle, puzzle.pinned_board(), shuffled, UINT64_MAX)), 180);
}

TEST(Mender, LeavesTheStartAloneAndGivesOneLegalBoardOnAnyThreads) {
  // More cells have a break than one try lifts.
  Trial trial(made_up(13, 11, 30, 3));
  const Board board = trial.run("start=random; destroy=none").loop.board;
  Board start = trial.puzzle.pinned_board();
  std::copy_n(board.begin(), 20, start.begin());
  const Board alone = mended(trial.puzzle, start, board, 2'000'000);
  EXPECT_TRUE(is_legal(trial.puzzle, alone));
  EXPECT_TRUE(std::equal(start.begin(), start.begin() + 20, alone.begin()));
  EXPECT_GT(score_of(trial.puzzle, alone), score_of(trial.puzzle, board) + 50);
  on_threads(3, [&] { EXPECT_EQ(mended(trial.puzzle, start, board, 2'000'000), alone); });
}

TEST(Mender, HasNoHopeIfAllBreaksLieWithinTheStart) {
  const auto [puzzle, solution] = generate_puzzle({8, 8}, 12, 0, 1);
  Board board = solution;
  std::swap(board[9], board[11]);
  Board start(board.size(), no_piece);
  std::copy_n(board.begin(), 32, start.begin());
  Mender mender(puzzle, start, kernels::best_kernels(), Random(1));
  mender.offer(board);
  EXPECT_FALSE(mender.has_hope());
}

TEST(BeamPolish, NeverLosesAndOftenGains) {
  Trial trial(made_up(10, 10, 18));
  int gains = 0;
  for (trial.spec.seed = 1; trial.spec.seed <= 12; ++trial.spec.seed) {
    const int plain = trial.run("start=guided(64, polish=0); destroy=none").score;
    const int polished = trial.run("start=guided(64, polish=50); destroy=none").score;
    EXPECT_GE(polished, plain);
    gains += polished > plain ? 1 : 0;
  }
  EXPECT_GE(gains, 4);
}

TEST(BeamPolish, ATimedOneRepeatsFromItsTape) {
  Trial trial(made_up(12, 12, 30));
  const Recipe recipe("start=guided(0, polish=4); destroy=none");
  trial.spec.budget = {.seconds = 0.15};
  const RunResult first = Engine(trial.machine).run(recipe, trial.spec);
  ASSERT_EQ(first.tape.size(), 12 * 12 + 1U);
  trial.spec.replay = first.tape;
  EXPECT_EQ(Engine(trial.machine).run(recipe, trial.spec).loop.board, first.loop.board);
  // The tape decides, and not the time.
  Tape& tape = *trial.spec.replay;
  std::ranges::fill(tape, 4);  // so narrow a beam leaves much to polish
  trial.spec.budget.seconds = 1e-6;
  tape.back() = 1'000'000;
  const int polished = Engine(trial.machine).run(recipe, trial.spec).score;
  tape.back() = 0;
  EXPECT_LT(Engine(trial.machine).run(recipe, trial.spec).score, polished);
}

}  // namespace
}  // namespace e2lab
