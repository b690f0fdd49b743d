#include <algorithm>
#include <set>

#include "src/exact/bounded_tree.hpp"
#include "src/exact/ledger.hpp"
#include "src/exact/search.hpp"
#include "tests/support.hpp"

namespace e2lab {
namespace {

/// Tries every piece and rotation in every cell, and knows fills apart by their colours.
class BruteForce {
 public:
  BruteForce(const Region& region, int most_breaks)
      : region_(region), most_breaks_(most_breaks), board_(region.board) {
    fill(0);
  }

  std::map<int, std::set<Edges>> by_breaks;

 private:
  void fill(int depth) {
    const Puzzle& puzzle = *region_.puzzle;
    const int breaks = region_.breaks_in(board_);
    if (breaks > most_breaks_) return;
    if (depth == region_.size()) {
      by_breaks[breaks].insert(puzzle.edges(board_));
      return;
    }
    const int cell = region_.cells[depth];
    std::set<Sides> tried;
    for (const int piece : puzzle.unused_pieces(board_)) {
      for (int turns = 0; turns < 4; ++turns) {
        board_[cell] = code_of(piece, turns);
        if (puzzle.allows(region_.rules, cell, board_[cell]) &&
            tried.insert(puzzle.sides(board_[cell])).second)
          fill(depth + 1);
      }
    }
    board_[cell] = no_piece;
  }

  const Region& region_;
  int most_breaks_;
  Board board_;
};

Ledger searched(const Puzzle& puzzle, const Board& start, Goal goal,
                const ExactSearch::Options& options = {},
                const kernels::Kernels& table = kernels::best_kernels(), int threads = 1) {
  ExactSearch search({puzzle, start, goal}, {&table, threads});
  on_threads(threads, [&] { search.run(options); });
  return search.ledger();
}

Edges quarter_turn(Grid grid, const Edges& edges) {
  Edges moved;
  for (int x = 0; x < grid.width; ++x) {
    for (int y = grid.height - 1; y >= 0; --y)
      moved.push_back(turned(edges[y * grid.width + x], 1));
  }
  return moved;
}

std::size_t up_to_turns(Grid grid, const std::set<Edges>& solutions) {
  std::set<Edges> smallest;
  for (Edges edges : solutions) {
    Edges least = edges;
    for (int quarters = 1; quarters < 4; ++quarters) {
      edges = quarter_turn(quarters % 2 == 1 ? grid : Grid{grid.height, grid.width}, edges);
      if (quarters == 2 || grid.width == grid.height) least = std::min(least, edges);
    }
    smallest.insert(least);
  }
  return smallest.size();
}

std::vector<int> some_cells(Grid grid, int count, Random& random) {
  // Mostly neighbours: from a few rows at most.
  std::vector<int> cells(std::min(grid.cells(), count + random.below(2 * count)));
  std::iota(cells.begin(), cells.end(),
            random.below(grid.cells() - static_cast<int>(cells.size()) + 1));
  random.shuffle(cells);
  cells.resize(count);
  std::ranges::sort(cells);
  return cells;
}

TEST(ExactSearch, CountsAndListsAsBruteForceDoes) {
  Random random(1);
  const auto& tables = kernels::available_kernels();
  for (int trial = 0; trial < 120; ++trial) {
    const Grid grid{2 + random.below(3), 2 + random.below(3)};
    const Puzzle puzzle =
        made_up(grid.width, grid.height, grid.cells() / 5 + 1 + random.below(3), trial % 3, trial);
    SCOPED_TRACE(puzzle.name);
    const std::set<Edges> expected =
        BruteForce(Region::of_empty_cells(puzzle, puzzle.pinned_board()), 0).by_breaks[0];
    std::multiset<Edges> listed;
    const Ledger ledger =
        searched(puzzle, puzzle.pinned_board(), Goal::all,
                 {.solution = [&](const Board& board) { listed.insert(puzzle.edges(board)); }},
                 *tables[trial % tables.size()]);
    ASSERT_TRUE(ledger.complete());
    ASSERT_TRUE(std::ranges::equal(listed, expected));
    ASSERT_EQ(ledger.total().solutions, expected.size());
    ASSERT_EQ(ledger.total().up_to_turns, up_to_turns(grid, expected));
  }
}

TEST(ExactSearch, CountsTheFillsOfAnyCellsOfABoardOfAnySize) {
  Random random(2);
  for (const Grid grid : {Grid{5, 7}, {9, 6}, {32, 3}, {12, 12}}) {
    for (int trial = 0; trial < 6; ++trial) {
      const auto [puzzle, solution] = generate_puzzle(grid, 3 + trial, 0, trial);
      const Region region(puzzle, solution, some_cells(grid, 9, random));
      EXPECT_EQ(searched(puzzle, region.board, Goal::count).total().solutions,
                BruteForce(region, 0).by_breaks[0].size());
    }
  }
  // Past 64, 128 and 256 pieces the records and lists change their form.
  for (const Grid grid : {Grid{9, 9}, {32, 5}, {18, 17}}) {
    const Puzzle puzzle = made_up(grid.width, grid.height, 63, 1);
    std::set<std::uint64_t> nodes;
    for (const kernels::Kernels* table : kernels::available_kernels()) {
      const Ledger ledger =
          searched(puzzle, puzzle.pinned_board(), Goal::count, {.most_nodes = 300'001}, *table);
      nodes.insert(ledger.total().nodes);
      EXPECT_EQ(ledger.breaks(), 0);
      EXPECT_TRUE(piece_problems(puzzle, ledger.board).empty());
      EXPECT_TRUE(!ledger.complete() || ledger.total().solutions > 0);
    }
    EXPECT_EQ(nodes.size(), 1U);
  }
}

TEST(BestFill, EqualsBruteForceUnderBothRules) {
  Random random(3);
  for (int trial = 0; trial < 90; ++trial) {
    const Rules rules = trial % 3 == 0 ? Rules::study : Rules::legal;
    Trial run(made_up(4 + random.below(3), 4 + random.below(2), 2 + random.below(7), 0, trial),
              rules);
    // The larger regions are cut into schemes, and begin from a good board, to spare the brute
    // force.
    const bool large = trial % 3 == 1;
    const Board board =
        run.run(large ? "start=guided(2); destroy=none" : "start=random; destroy=none").loop.board;
    std::vector<int> cells = some_cells(run.puzzle.grid, large ? 11 : 5, random);
    const Region emptied(run.puzzle, board, cells, rules);
    // An empty cell outside the region leaves more pieces than cells.
    if (trial % 2 == 0) cells.pop_back();
    const Region region(run.puzzle, emptied.board, cells, rules);
    const BestFill fill = best_fill(region, 99);
    ASSERT_TRUE(fill.settled && fill.board);
    const int breaks = region.breaks_in(*fill.board);
    ASSERT_EQ(BruteForce(region, breaks).by_breaks.begin()->first, breaks) << trial;
    ASSERT_TRUE(piece_problems(run.puzzle, *fill.board).empty());
    const BestFill better = best_fill(region, breaks - 1);
    ASSERT_TRUE(better.settled && !better.board);
  }
}

TEST(BestFill, SchemesMissNoFill) {
  Random random(4);
  for (int trial = 0; trial < 4; ++trial) {
    const auto [puzzle, solution] = generate_puzzle({7, 7}, 16, 0, trial);
    const Region region(puzzle, solution, some_cells(puzzle.grid, 24, random));
    const auto fills_of = [&](const std::vector<Scheme>& schemes) {
      std::set<Edges> fills;
      for (const Scheme& scheme : schemes) {
        const auto note = [&](std::span<const Code> path, int breaks) {
          const Board fill = region.with(scheme.order, path);
          EXPECT_EQ(region.breaks_in(fill), breaks);
          fills.insert(region.puzzle->edges(fill));
          return true;
        };
        if (const auto tree = bounded_tree(region, scheme, 3 + trial % 2))
          tree->walk(Paths::root(), region.size(), note, Tree::never);
      }
      return fills;
    };
    const std::vector<Scheme> schemes = schemes_for(region);
    EXPECT_GE(schemes.size(), 4U);
    const std::set<Edges> all = fills_of({{region.cells}});
    EXPECT_GT(all.size(), 1U);
    EXPECT_EQ(fills_of(schemes), all);
  }
}

TEST(BestFill, AgreesWithTheMipOnAnInnerRing) {
  Trial trial(made_up(8, 8, 12, 0, 2));
  const RunResult cas = trial.run("start=cas(width=4, shell=mip); destroy=none");
  const RingResult& ring = cas.opening.rings.at(1);
  ASSERT_TRUE(ring.ring == 2 && ring.optimal == 1);
  const Grid grid = trial.puzzle.grid;
  const Region region(trial.puzzle, Region(trial.puzzle, cas.loop.board, grid.ring(3)).board,
                      grid.ring(2));
  EXPECT_GT(ring.breaks, 0);
  EXPECT_EQ(region.breaks_in(best_fill(region, 99).board.value()), ring.breaks);
}

TEST(ExactSearch, ProvesTheBestFillWhateverTheThreads) {
  for (int seed = 1; seed <= 4; ++seed) {
    Trial trial(made_up(7, 7, 14, 0, seed));
    std::vector<int> cells = trial.puzzle.grid.ring(2);
    cells.insert(cells.end(), {24, 8, 9, 10, 11});
    const Region region(trial.puzzle, trial.run("destroy=none").loop.board, cells);
    const Ledger ledger = searched(trial.puzzle, region.board, Goal::best);
    EXPECT_TRUE(ledger.complete());
    EXPECT_EQ(ledger.breaks(), region.breaks_in(best_fill(region, 99).board.value()));
    EXPECT_EQ(
        searched(trial.puzzle, region.board, Goal::best, {}, kernels::scalar_kernels, 3).board,
        ledger.board);
  }
}

TEST(ExactSearch, StoppedAnywhereItIsIncompleteAndResumesToTheSameList) {
  const Puzzle puzzle = made_up(5, 4, 3);
  std::multiset<Board> whole;
  const Ledger expected = searched(puzzle, puzzle.pinned_board(), Goal::all,
                                   {.solution = [&](const Board& board) { whole.insert(board); }});
  ASSERT_GT(whole.size(), 50U);
  std::multiset<Board> listed;
  Ledger ledger{puzzle, puzzle.pinned_board(), Goal::all};
  int stops = 0;
  for (; !ledger.complete(); ++stops) {
    ExactSearch search(read_ledger(ledger_text(ledger)), {&kernels::best_kernels()});
    const std::uint64_t allowed = expected.total().nodes / 5;
    search.run(
        {.most_nodes = allowed + 1, .solution = [&](const Board& board) { listed.insert(board); }});
    ledger = search.ledger();
  }
  EXPECT_GE(stops, 4);
  EXPECT_EQ(listed, whole);
  EXPECT_EQ(ledger.total(), expected.total());
}

TEST(ExactRepair, FindsTheBestFillOfALargeHole) {
  for (const Rules rules : {Rules::legal, Rules::study}) {
    Trial trial(made_up(3, 3, 5), rules);
    // One iteration on the whole board, which has a solution.
    EXPECT_EQ(trial.run("start=random; destroy=band(3); repair=exact(9)", 1).score, 12);
    Trial large(instance(0), rules);
    EXPECT_GT(large.run("destroy=component(5); repair=exact(12)", 60).score,
              large.run("destroy=component(5); repair=exact(4)", 60).score);
  }
}

}  // namespace
}  // namespace e2lab
