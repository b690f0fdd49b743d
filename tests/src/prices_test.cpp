#include "src/beam/prices.hpp"

#include "src/beam/guided_beam.hpp"
#include "src/engine/learn.hpp"
#include "src/formats/official.hpp"
#include "tests/support.hpp"

namespace e2lab {
namespace {

TEST(Prices, FollowTheOfficialPiecesUnderAnyNumbersTurnsAndColours) {
  const std::vector<double> prices = prices_of(official_puzzle(), "auto");
  ASSERT_EQ(prices.size(), 256U);
  Puzzle other = official_puzzle();
  std::ranges::reverse(other.pieces);
  for (Sides& sides : other.pieces) sides = turned(sides, sides[0]);
  other.pieces = recoloured(other.pieces, motif_map("jef"));
  EXPECT_EQ(prices_of(other, "auto"), std::vector(prices.rbegin(), prices.rend()));
  EXPECT_THAT(prices_of(official_puzzle(), "none"), testing::IsEmpty());
}

TEST(Prices, ReadBackAndAreRefusedForOtherPiecesOrWhenCutShort) {
  const Puzzle puzzle = made_up(3, 2, 9);
  const std::vector<double> prices = {0, 0.5, 0.25, 1, 0.75, 1.25};
  const std::string text = prices_text(puzzle.pieces, prices);
  EXPECT_THAT(prices_of(puzzle, text), testing::Pointwise(testing::DoubleNear(1e-9), prices));
  EXPECT_THAT(refusal_of([&] { prices_of(made_up(3, 2, 9, 0, 2), text); }),
              HasSubstr("are not those"));
  EXPECT_THAT(refusal_of([&] { prices_of(puzzle, text.substr(0, 12)); }),
              HasSubstr("are not those"));
  EXPECT_THAT(refusal_of([] { Recipe("start=guided").set("prices", "a; b"); }),
              HasSubstr("must be auto or none"));
}

TEST(Prices, AddToAKeyForEachPiecePlaced) {
  const Puzzle puzzle = made_up(4, 4, 20);
  std::vector<double> prices(16);
  for (int piece = 0; piece < 16; ++piece) prices[piece] = 0.05 * piece;
  const auto keys_with = [&](const std::string& text) {
    GuidedBeam beam(puzzle, puzzle.pinned_board(), {0, 1}, {.foresight = 0, .prices = text},
                    kernels::best_kernels(), Random(1));
    beam.advance(1000);
    beam.advance(1000);
    std::map<Board, std::int32_t> keys;
    for (std::size_t state = 0; state < beam.size(); ++state)
      keys[beam.board(state)] = beam.key(state);
    return keys;
  };
  const auto plain = keys_with("none");
  const auto priced = keys_with(prices_text(puzzle.pieces, prices));
  ASSERT_EQ(priced.size(), 32U);
  // They count 1.7 times on the empty board, and once when half of its 16 cells are filled.
  for (const auto& [board, key] : priced) {
    const double pieces = 1.7 * piece_of(board[0]) + (1.7 - 0.7 / 8) * piece_of(board[1]);
    EXPECT_NEAR(key - plain.at(board), to_key(0.05 * pieces), 1);
  }
}

TEST(Prices, ByColourAreForTheColoursThatLieOnFewestPieces) {
  const Puzzle& puzzle = official_puzzle();
  const std::vector<double> prices = prices_by_colour(puzzle);
  for (std::size_t piece = 0; piece < puzzle.pieces.size(); ++piece) {
    double expected = 0;
    for (const Colour colour : puzzle.pieces[piece])
      expected += colour == 'd' - 'a' || colour == 'g' - 'a' || colour == 'i' - 'a' ? 0.2 : 0;
    EXPECT_NEAR(prices[piece], expected, 1e-9);
  }
}

TEST(Prices, GoByColourForOtherPieces) {
  const Puzzle puzzle = made_up(16, 16, 22);
  EXPECT_EQ(prices_of(puzzle, "auto"), prices_by_colour(puzzle));
  EXPECT_GT(std::ranges::max(prices_of(puzzle, "auto")), 0);
  EXPECT_THAT(prices_of(made_up(2, 2, 3), "auto"), testing::ElementsAre(0, 0, 0, 0));
}

TEST(Learning, DependsOnTheSeedAndNotOnTheThreads) {
  const Puzzle puzzle = made_up(7, 7, 9);
  const auto learn = [&](int threads, std::uint64_t seed) {
    std::string text;
    on_threads(threads, [&] { text = learn_prices({&kernels::best_kernels()}, puzzle, 30, seed); });
    return text;
  };
  EXPECT_EQ(learn(1, 1), learn(3, 1));
  EXPECT_NE(learn(1, 1), learn(1, 2));
}

}  // namespace
}  // namespace e2lab
