#include <algorithm>

#include "tests/support.hpp"

namespace e2lab {
namespace {

TEST(Puzzle, RotationIsClockwise) { EXPECT_EQ(turned({1, 2, 3, 4}, 1), (Sides{4, 1, 2, 3})); }

TEST(Puzzle, RingsRunClockwiseAndCoverTheBoardOnce) {
  EXPECT_EQ((Grid{4, 4}.ring(1)), (std::vector{5, 6, 10, 9}));
  for (const Grid grid : {Grid{2, 2}, Grid{3, 7}, Grid{8, 5}, Grid{5, 5}}) {
    std::vector<int> visits(grid.cells());
    for (int ring = 0; ring < grid.rings(); ++ring) {
      for (const int cell : grid.ring(ring)) visits[cell] += grid.ring_of(cell) == ring ? 1 : 2;
    }
    EXPECT_THAT(visits, testing::Each(1));
  }
}

TEST(Puzzle, TheOfficialSetIsSortedInSmallestTurns) {
  const Puzzle& puzzle = official_puzzle();
  EXPECT_EQ(puzzle.grid.max_score(), 480);
  EXPECT_EQ(puzzle.colours(), 22);
  EXPECT_TRUE(std::ranges::is_sorted(puzzle.pieces));
  for (const Sides& piece : puzzle.pieces) EXPECT_EQ(piece, smallest_turn(piece));
  for (const Puzzle& each : builtin_puzzles("corners")) EXPECT_NO_THROW(each.require_legal_rim());
}

TEST(Puzzle, LimitsAndBadPinsAreRefused) {
  EXPECT_THAT(refusal_of([] { Grid{33, 4}.validate(); }), HasSubstr("from 2 to 32"));
  Puzzle puzzle = made_up(3, 3, 3, 1);
  puzzle.pins.push_back(puzzle.pins[0]);
  EXPECT_THAT(refusal_of([&] { puzzle.validate(); }), HasSubstr("pinned twice"));
}

TEST(Score, GreyNeverScoresAndTheRimIsCountedApart) {
  const Edges edges = {{0, 1, 0, 0}, {5, 0, 2, 1}, {0, 3, 0, 0}, {2, 0, 0, 4}};
  EXPECT_EQ(score({2, 2}, edges), 2);
  EXPECT_EQ(rim_faults({2, 2}, edges), 1);
  EXPECT_EQ(breaks({2, 2}, edges).size(), 2U);
}

TEST(Score, LegalityNeedsEveryPieceOnceThePinsAndTheRim) {
  auto [puzzle, solution] = generate_puzzle({4, 4}, 20, 0, 1);
  puzzle.pins = {{5, solution[5]}};
  EXPECT_TRUE(is_legal(puzzle, solution));
  const auto turn = [](Code code) { return code_of(piece_of(code), (rotation_of(code) + 1) % 4); };
  for (const auto& [cell, code] : {Pin{6, no_piece}, Pin{6, solution[9]}, Pin{5, turn(solution[5])},
                                   Pin{0, turn(solution[0])}}) {
    Board board = solution;
    board[cell] = code;
    EXPECT_FALSE(is_legal(puzzle, board)) << cell;
  }
}

TEST(Generate, TheSolutionIsPerfectAtAnySize) {
  for (const Grid grid : {Grid{2, 2}, Grid{2, 9}, Grid{12, 6}, Grid{32, 32}}) {
    const auto [puzzle, solution] = generate_puzzle(grid, usual_colours(grid), 2, 7);
    EXPECT_TRUE(is_legal(puzzle, solution));
    EXPECT_EQ(score_of(puzzle, solution), grid.max_score());
  }
}

}  // namespace
}  // namespace e2lab
