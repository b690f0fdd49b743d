#include <algorithm>
#include <set>

#include "src/beam/children.hpp"
#include "src/beam/guided_beam.hpp"
#include "src/beam/order.hpp"
#include "src/beam/planner.hpp"
#include "src/beam/schedule.hpp"
#include "src/formats/json.hpp"
#include "tests/support.hpp"

namespace e2lab {
namespace {

int breaks_of(const Puzzle& puzzle, const Board& board) {
  return static_cast<int>(breaks(puzzle.grid, puzzle.edges(board)).size());
}

GuidedBeam beam_on(const Puzzle& puzzle, const kernels::Kernels& table) {
  return {puzzle,
          puzzle.pinned_board(),
          fill_order(puzzle.grid, puzzle.pinned_board(), {3, 0, 2}),
          BeamOptions{},
          table,
          Random(1)};
}

std::uint64_t hash_of_layer(const GuidedBeam& beam) {
  std::uint64_t hash = beam.size();
  for (std::size_t i = 0; i < beam.size(); ++i) hash = combine(hash, beam.key(i));
  for (const Code code : beam.board(beam.size() / 2)) hash = combine(hash, code);
  return hash;
}

/// Fills the next cell plainly, or the next few as a stretch.
void advance(GuidedBeam& beam, std::size_t width, bool stretched) {
  if (!stretched || beam.size() < width / 4) return beam.advance(width);
  beam.advance(std::vector(std::min(beam.cells_left(), 5), width), never_stop);
}

/// A key as docs/methods.md defines it, up to a constant, from the board alone. The sides that face
/// the `next` cell count as closed already.
double key_by_definition(const Puzzle& puzzle, const Board& board, int next,
                         const BeamOptions& options) {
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
  double key = -options.break_cost * breaks_of(puzzle, board);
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
                std::pow(options.slack, o - met + single);
      }
    }
    key += std::log(ways) + options.focus * std::log(factorial(u));
  }
  return key;
}

TEST(GuidedBeam, KeysFollowTheirDefinition) {
  const BeamOptions options{.noise = 0, .focus = 0.2, .shake = 0, .foresight = 0, .prices = "none"};
  // The second has twins, and a shuffled order gives cells with three and four varying seams.
  for (const int colours : {6, 2}) {
    const Puzzle puzzle = made_up(7, 6, colours, 3);
    const Board pins = puzzle.pinned_board();
    std::vector<int> order = fill_order(puzzle.grid, pins, {3, 0, 2});
    if (colours == 2) Random(1).shuffle(order);
    const double root = key_by_definition(puzzle, pins, order[0], options);
    for (const kernels::Kernels* table : kernels::available_kernels()) {
      for (const bool stretched : {false, true}) {
        GuidedBeam beam(puzzle, pins, order, options, *table, Random(1));
        while (beam.cells_left() > 0) {
          advance(beam, 20, stretched);
          const int next = beam.cells_left() > 0 ? *(order.end() - beam.cells_left()) : -1;
          for (std::size_t i = 0; i < beam.size(); ++i) {
            ASSERT_NEAR(static_cast<double>(beam.key(i)) / key_unit,
                        key_by_definition(puzzle, beam.board(i), next, options) - root, 0.01)
                << table->name << ", " << beam.cells_left() << " cells left";
          }
        }
      }
    }
  }
}

TEST(GuidedBeam, EveryStateIsTheSameOnAnyInstructionSetAndThreads) {
  // The second has too many pieces for the vector filter, and the third needs wide tallies.
  // The fourth has two banks of classes, and the last one kind of seam.
  for (const auto& sample : {std::pair(made_up(7, 6, 6, 3), 3000),
                             {made_up(18, 17, 22, 2), 37},
                             {made_up(32, 32, 2), 5},
                             {made_up(9, 9, 40, 2), 150},
                             {made_up(9, 2, 6), 50}}) {
    for (const bool stretched : {false, true}) {
      const auto layers = [&](const kernels::Kernels& table, int threads) {
        std::vector<std::uint64_t> hashes;
        on_threads(threads, [&] {
          GuidedBeam beam = beam_on(sample.first, table);
          while (beam.cells_left() > 0) {
            advance(beam, sample.second, stretched);
            hashes.push_back(hash_of_layer(beam));
          }
        });
        return hashes;
      };
      const auto expected = layers(kernels::scalar_kernels, 1);
      for (const kernels::Kernels* table : kernels::available_kernels())
        EXPECT_EQ(layers(*table, 3), expected) << table->name;
    }
  }
}

TEST(GuidedBeam, StatesAreDistinctAndUseEachPieceOnce) {
  const Puzzle puzzle = made_up(6, 6, 5, 2);
  for (const bool stretched : {false, true}) {
    GuidedBeam beam = beam_on(puzzle, kernels::best_kernels());
    while (beam.cells_left() > 0) {
      advance(beam, 50, stretched);
      std::set<Edges> seen;
      ASSERT_LE(beam.size(), stretched ? Stretch::room_for(50) : 50U);
      for (std::size_t i = 0; i < beam.size(); ++i) {
        ASSERT_TRUE(piece_problems(puzzle, beam.board(i)).empty());
        ASSERT_TRUE(seen.insert(puzzle.edges(beam.board(i))).second);
      }
    }
  }
}

TEST(GuidedBeam, AStretchThatIsStoppedLeavesNoTrace) {
  const Puzzle puzzle = made_up(7, 6, 6, 3);
  GuidedBeam plain = beam_on(puzzle, kernels::best_kernels());
  GuidedBeam disturbed = beam_on(puzzle, kernels::best_kernels());
  while (plain.cells_left() > 5) {
    ASSERT_FALSE(disturbed.advance(std::vector<std::size_t>(5, 5000), Stop(nullptr, 0)));
    for (GuidedBeam* beam : {&plain, &disturbed}) advance(*beam, 2000, true);
    ASSERT_EQ(hash_of_layer(disturbed), hash_of_layer(plain));
  }
}

TEST(GuidedBeam, AWiderBeamThanItKeepsBeatsOneThatStoresAsMany) {
  Trial trial(made_up(10, 10, 14));
  int gain = 0;
  for (trial.spec.seed = 1; trial.spec.seed <= 12; ++trial.spec.seed) {
    gain += trial.run("start=guided(1024, kept=64); destroy=none").score -
            trial.run("start=guided(64); destroy=none").score;
  }
  EXPECT_GT(gain, 6);
}

TEST(GuidedBeam, ShakeSendsEachSeedItsOwnWay) {
  Trial trial(made_up(10, 10, 14));
  const auto different_boards = [&](const std::string& recipe) {
    std::set<Board> boards;
    for (trial.spec.seed = 1; trial.spec.seed <= 8; ++trial.spec.seed)
      boards.insert(trial.run(recipe).opening.board);
    return boards.size();
  };
  EXPECT_EQ(different_boards("start=guided(64, noise=0, shake=0); destroy=none"), 1U);
  EXPECT_EQ(different_boards("start=guided(64, noise=0, shake=0.3); destroy=none"), 8U);
}

TEST(Schedule, AStretchEndsAtWhatIsKeptAndNeverPassesTheWidth) {
  EXPECT_TRUE(next_stretch({1024, 1024}, 1024, 100).empty());
  for (int cells = 1; cells < 100; ++cells) {
    const std::vector<std::size_t> widths = next_stretch({1600, 100}, 100, cells);
    ASSERT_LE(std::ssize(widths), cells);
    EXPECT_EQ(widths.back(), 100U);
    EXPECT_EQ(std::ranges::max(widths), cells >= 5 ? 1600U : 100U << (cells - 1));
  }
}

TEST(FillOrder, TakesInTheFarClueBeforeTheRestOfTheTail) {
  const Board pins = official_puzzle().pinned_board();
  const std::vector<int> order = fill_order({16, 16}, pins, BeamOptions().order());
  EXPECT_EQ(order, fill_order({16, 16}, pins, {5, 3, 3}));
  EXPECT_THAT(std::vector(order.begin() + 173, order.begin() + 177),
              testing::ElementsAre(64, 65, 66, 48));
  EXPECT_EQ(order.back(), 3);
}

TEST(FillOrder, ItsPlannedTailLetsASmallPuzzleBeSolved) {
  int solved = 0;
  for (std::uint64_t seed = 1; seed <= 12; ++seed)
    solved +=
        Trial(made_up(6, 6, 12, 0, seed)).run("start=guided; destroy=none").score == 60 ? 1 : 0;
  EXPECT_GE(solved, 10);
}

TEST(FillOrder, ListsEachEmptyCellOnceAndBeginsBesideThePins) {
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const Grid grid{4 + random.below(12), 4 + random.below(12)};
    Board board(grid.cells(), no_piece);
    for (int pins = random.below(6); pins > 0; --pins) board[random.below(grid.cells())] = 0;
    std::vector<int> order =
        fill_order(grid, board, {random.below(9) - 1, random.below(9) - 1, random.below(9) - 1});
    ASSERT_EQ(std::ssize(order), std::ranges::count(board, no_piece));
    for (const int cell : order) ASSERT_EQ(std::exchange(board[cell], 0), no_piece);
  }
  Board top(64, no_piece);
  std::fill_n(top.begin(), 16, 0);
  EXPECT_EQ(fill_order({8, 8}, top, {.tail = 3}).front() / 8, 2);
}

TEST(GuidedBeam, DeadPathsAreDropped) {
  GuidedBeam beam = beam_on(official_puzzle(), kernels::best_kernels());
  while (beam.cells_left() > 0) beam.advance(1000);
  EXPECT_LT(beam.history().placements(), 125'000U);  // of 250,000 made
}

TEST(GuidedBeam, AWidthPastTheMemoryLimitIsRefused) {
  Trial trial(official_puzzle());
  trial.machine.search_memory = 1U << 20U;
  const std::size_t widest =
      BeamPlanner(trial.puzzle, trial.puzzle.pinned_board(), {}).widest_whole(1U << 20U);
  const auto run = [&](std::size_t width) {
    return refusal_of([&] { trial.run(fmt::format("start=guided({})", width)); });
  };
  EXPECT_EQ(run(widest), "nothing was refused");
  EXPECT_THAT(run(widest + 1), HasSubstr("needs 2 MB, and may take 1; raise --memory"));
}

TEST(GuidedBeam, OnlyAPacedBeamIsCountedAtTheMemoryLimit) {
  Trial trial(official_puzzle());
  trial.spec.budget.seconds = 1e4;
  const auto counted = [&](std::string_view recipe) {
    return Engine(trial.machine).memory(Recipe(recipe), trial.spec, 1);
  };
  EXPECT_EQ(counted("start=guided(0); destroy=none"), default_search_memory);
  EXPECT_EQ(counted("start=guided(5000000); destroy=none"),
            BeamPlanner(trial.puzzle).bytes({5'000'000, 5'000'000}));
}

TEST(BeamPlanner, WhateverItChoosesFitsTheMemory) {
  Random random(1);
  for (const Puzzle& puzzle : {official_puzzle(), made_up(5, 5, 4), made_up(32, 32, 63)}) {
    const BeamPlanner planner(puzzle, puzzle.pinned_board(), {});
    for (int trial = 0; trial < 200; ++trial) {
      const std::size_t memory = (16 + random.index_below(1U << random.below(14))) << 20U;
      const std::size_t width = 1 + random.index_below(std::size_t{1} << random.below(31));
      EXPECT_LE(planner.bytes(planner.nearest(memory, {width, width})), memory);
      EXPECT_LE(planner.bytes(planner.widest_in_part(memory)), memory);
    }
  }
}

// A hunt's boards depend on this, and its saved rounds resume only with it.
TEST(BeamPlanner, KeepsAFixedNumberOfStatesInTheDefaultMemory) {
  const Puzzle& puzzle = official_puzzle();
  EXPECT_EQ(BeamPlanner(puzzle, puzzle.pinned_board(), {})
                .within(default_search_memory, {.width = 1 << 25})
                .kept,
            3'044'252);
}

// From a width of 262,144, a stretch corrects its cuts between waves of sub-beams.
TEST(FullSizeGuidedBeam, ABeamThatRunsInWavesKeepsItsBoard) {
  on_threads(2, [] {
    for (const auto& [beam, hash] : {std::pair("300000, shake=0", "cc2cd1ff04c8ff06"),
                                     {"600000, kept=60000, shake=0.05", "dcff5cd813a24c90"}}) {
      const Board board =
          Trial(official_puzzle())
              .run(fmt::format("start=guided({}, foresight=0, prices=none); destroy=none", beam))
              .loop.board;
      EXPECT_EQ(fmt::format("{:016x}", board_hash(board)), hash);
    }
  });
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
    std::vector<Children> chunks(1 + random.below(80));
    std::vector<std::pair<std::int32_t, std::uint32_t>> all;
    for (Children& chunk : chunks) {
      chunk.resize(random.below(30));
      for (std::size_t i = 0; i < chunk.size(); ++i) {
        all.emplace_back(random.below(trial % 2 == 0 ? 5 : 20000) - 3, all.size());
        std::tie(chunk.keys()[i], chunk.moves()[i]) = all.back();
      }
    }
    const std::size_t width = 1 + random.below(300);
    const auto& tables = kernels::available_kernels();
    keep_best(*tables[trial / 2 % tables.size()], chunks, width,
              trial % 3 == 0 ? lowest_key : random.below(30000));

    std::ranges::stable_sort(all, std::greater{}, [](const auto& child) { return child.first; });
    std::set<std::uint32_t> best;
    for (const auto& child : std::span(all).first(std::min(width, all.size())))
      best.insert(child.second);
    std::vector<std::uint32_t> kept;
    for (const Children& chunk : chunks)
      kept.insert(kept.end(), chunk.moves().begin(), chunk.moves().end());
    ASSERT_TRUE(std::ranges::equal(kept, best));
  }
}

}  // namespace
}  // namespace e2lab
