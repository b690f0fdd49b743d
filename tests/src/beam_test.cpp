#include <set>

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

/// A key as docs/methods.md defines it, up to a constant, from the board alone. The sides that face
/// the `next` cell count as closed already.
double key_by_definition(const Puzzle& puzzle, const Board& board, int next, Guidance guidance) {
  std::vector<Sides> pool;
  for (const int piece : puzzle.unused_pieces(board)) pool.push_back(puzzle.pieces[piece]);
  const std::array unused = sides_by_colour(pool);
  std::array<int, max_colour + 1> open{};
  for (int cell = 0; cell < puzzle.grid.cells(); ++cell) {
    for (int side = 0; side < 4; ++side) {
      const int other = puzzle.grid.neighbour(cell, side);
      if (other >= 0 && other != next && board[other] == no_piece)
        ++open[puzzle.sides(board[cell])[side]];
    }
  }
  const auto factorial = [](int n) { return std::tgamma(n + 1); };
  double key = -guidance.break_cost * breaks_of(puzzle, board);
  for (int colour = 1; colour <= max_colour; ++colour) {
    const int u = unused[colour];
    const int o = open[colour];
    // `met` open sides take an unused one each, `pairs` form among the rest, and the others stay
    // single.
    double ways = 0;
    for (int met = 0; met <= std::min(u, o); ++met) {
      for (int pairs = 0; met + 2 * pairs <= u; ++pairs) {
        const int single = u - met - 2 * pairs;
        ways += factorial(o) / factorial(met) / factorial(o - met) * factorial(u) /
                factorial(single) / factorial(pairs) / std::pow(2, pairs) *
                std::pow(guidance.slack, o - met + single);
      }
    }
    key += std::log(ways) + guidance.focus * std::log(factorial(u));
  }
  return key;
}

TEST(GuidedBeam, KeysFollowTheirDefinition) {
  const Puzzle puzzle = made_up(7, 6, 6, 3);
  const Guidance guidance{.noise = 0, .focus = 0.2};
  const Board pins = puzzle.pinned_board();
  std::vector<int> order = fill_order(puzzle.grid, pins, 3, 0);
  for (const kernels::Kernels* table : kernels::available_kernels()) {
    GuidedBeam beam(puzzle, pins, order, guidance, *table, Random(1));
    const double root = key_by_definition(puzzle, pins, order[0], guidance);
    for (std::size_t depth = 1; depth <= order.size(); ++depth) {
      beam.advance(40);
      for (std::size_t i = 0; i < beam.size(); ++i) {
        ASSERT_NEAR(static_cast<double>(beam.state(i).key) / key_unit,
                    key_by_definition(puzzle, beam.board(i),
                                      depth < order.size() ? order[depth] : -1, guidance) -
                        root,
                    0.01)
            << table->name << ", depth " << depth;
      }
    }
  }
}

TEST(GuidedBeam, EveryStateIsTheSameOnAnyInstructionSetAndThreads) {
  for (const auto& sample : {std::pair(made_up(7, 6, 6, 3), 3000), {made_up(18, 17, 22, 2), 37}}) {
    const auto layers = [&](const kernels::Kernels& table, int threads) {
      std::vector<std::uint64_t> hashes;
      on_threads(threads, [&] {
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
  trial.machine.beam_memory = 1U << 20U;
  EXPECT_THAT(refusal_of([&] { trial.run("start=guided(100000)"); }), HasSubstr("raise --memory"));
}

TEST(GuidedBeam, KeepsTheGivenPart) {
  Trial trial(made_up(8, 8, 10, 2));
  Board given = trial.run("start=random; destroy=none").loop.board;
  for (int cell = 24; cell < 64; ++cell) given[cell] = trial.puzzle.pinned_board()[cell];
  trial.spec.given = given;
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
    EXPECT_EQ(before + ExactFinish(puzzle, cells, [] { return false; }).complete(board, 99, nodes),
              fewest);
    EXPECT_EQ(breaks_of(puzzle, board), fewest);
    EXPECT_TRUE(is_legal(puzzle, board));
  }
}

}  // namespace
}  // namespace e2lab
