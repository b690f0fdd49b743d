#include <set>

#include "batch/run/flow.hpp"
#include "src/beam/finish.hpp"
#include "src/beam/guided_beam.hpp"
#include "src/beam/order.hpp"
#include "src/beam/select.hpp"
#include "tests/support.hpp"

namespace e2lab {
namespace {

int breaks_of(const Puzzle& puzzle, const Board& board) {
  return static_cast<int>(breaks(puzzle.grid, puzzle.edges(board)).size());
}

GuidedBeam beam_on(const Puzzle& puzzle, const kernels::Kernels& table) {
  return {puzzle,
          puzzle.pinned_board(),
          fill_order(puzzle.grid, puzzle.pinned_board(), 3, 0),
          Guidance{},
          table,
          Random(1)};
}

TEST(GuidedBeam, EveryStateEqualsTheScalarTwinsOnAnyThreads) {
  for (const auto& sample : {std::pair(made_up(7, 6, 6, 3), 3000), {made_up(18, 17, 22, 2), 37}}) {
    const auto layers = [&](const kernels::Kernels& table, int threads) {
      std::vector<std::uint64_t> hashes;
      with_threads(threads, [&] {
        GuidedBeam beam = beam_on(sample.first, table);
        while (beam.cells_left() > 0) {
          beam.advance(sample.second);
          std::uint64_t& hash = hashes.emplace_back();
          for (std::size_t i = 0; i < beam.size(); ++i)
            hash = combine(combine(hash, beam.state(i).key), beam.state(i).trail[0]);
        }
      });
      return hashes;
    };
    const auto expected = layers(kernels::scalar_kernels, 1);
    for (const kernels::Kernels* table : kernels::available_kernels()) {
      for (const int threads : {2, 8}) EXPECT_EQ(layers(*table, threads), expected) << table->name;
    }
  }
}

TEST(GuidedBeam, StatesAreDistinctAndKnowTheirBreaks) {
  const Puzzle puzzle = made_up(6, 6, 5, 2);
  GuidedBeam beam = beam_on(puzzle, kernels::best_kernels());
  while (beam.cells_left() > 0) {
    beam.advance(50);
    std::set<Edges> seen;
    ASSERT_LE(beam.size(), 50U);
    for (std::size_t i = 0; i < beam.size(); ++i) {
      const Board board = beam.board(i);
      ASSERT_EQ(beam.state(i).breaks, breaks_of(puzzle, board));
      ASSERT_TRUE(piece_problems(puzzle, board).empty());
      ASSERT_TRUE(seen.insert(puzzle.edges(board)).second);
    }
  }
}

TEST(GuidedBeam, DeadPathsAreDropped) {
  GuidedBeam beam = beam_on(official_puzzle(), kernels::best_kernels());
  while (beam.cells_left() > 0) beam.advance(1000);
  EXPECT_LT(beam.history().stretches(), 3000U);  // of 31,000 made
}

TEST(GuidedBeam, AWidthPastTheMemoryLimitIsRefused) {
  Trial trial(official_puzzle());
  trial.context.memory = 1U << 20U;
  EXPECT_THAT(refusal_of([&] { trial.run("start=guided(100000)"); }), HasSubstr("raise --memory"));
}

TEST(GuidedBeam, KeepsTheGivenPart) {
  Trial trial(made_up(8, 8, 10, 2));
  Board given = trial.run("start=random; destroy=none").loop.board;
  for (int cell = 24; cell < 64; ++cell) given[cell] = trial.puzzle.pinned_board()[cell];
  trial.context.given = &given;
  const Board board = trial.run("start=guided(100); destroy=none").loop.board;
  EXPECT_TRUE(std::ranges::equal(std::span(board).first(24), std::span(given).first(24)));
}

TEST(KeepBest, EqualsAStableSort) {
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<std::vector<kernels::BeamChild>> chunks(1 + random.below(40));
    std::vector<kernels::BeamChild> all;
    for (auto& chunk : chunks) {
      for (int left = random.below(30); left > 0; --left) {
        chunk.push_back(all.emplace_back(kernels::BeamChild{
            random.below(trial % 2 == 0 ? 5 : 20000) - 3, static_cast<std::uint32_t>(all.size())}));
      }
    }
    const std::size_t width = 1 + random.below(300);
    keep_best(chunks, width);
    std::ranges::stable_sort(all, std::greater{}, &kernels::BeamChild::key);
    all.resize(std::min(width, all.size()));
    std::ranges::sort(all, {}, &kernels::BeamChild::entry);
    std::vector<kernels::BeamChild> kept;
    for (const auto& chunk : chunks) kept.insert(kept.end(), chunk.begin(), chunk.end());
    ASSERT_TRUE(
        std::ranges::equal(kept, all, {}, &kernels::BeamChild::entry, &kernels::BeamChild::entry));
  }
}

int fewest_breaks(const Puzzle& puzzle, Board& board, std::span<const int> cells) {
  if (cells.empty()) return breaks_of(puzzle, board);
  int fewest = puzzle.grid.max_score();
  for (const int piece : puzzle.unused_pieces(board)) {
    for (int turns = 0; turns < 4; ++turns) {
      board[cells[0]] = code_of(piece, turns);
      if (puzzle.allows(Rules::legal, cells[0], board[cells[0]]))
        fewest = std::min(fewest, fewest_breaks(puzzle, board, cells.subspan(1)));
    }
  }
  board[cells[0]] = no_piece;
  return fewest;
}

TEST(ExactFinish, EqualsBruteForce) {
  const std::vector<int> cells = {12, 17, 22, 13, 18, 23, 19, 24};
  for (int seed = 1; seed <= 20; ++seed) {
    const Puzzle puzzle = made_up(5, 5, 3 + seed % 6, 0, seed);
    Board board = Trial(puzzle).run("start=random; destroy=none").loop.board;
    for (const int cell : cells) board[cell] = no_piece;
    const int before = breaks_of(puzzle, board);
    const int fewest = fewest_breaks(puzzle, board, cells);
    std::int64_t nodes = 1'000'000;
    EXPECT_EQ(before + ExactFinish(puzzle, cells).complete(board, 99, nodes), fewest);
    EXPECT_EQ(breaks_of(puzzle, board), fewest);
    EXPECT_TRUE(is_legal(puzzle, board));
  }
}

}  // namespace
}  // namespace e2lab
