#include <algorithm>
#include <filesystem>
#include <set>

#include "src/cas/frame.hpp"
#include "src/cas/ring_beam.hpp"
#include "src/cas/ring_mip.hpp"
#include "src/formats/resolve.hpp"
#include "tests/support.hpp"

namespace e2lab {
namespace {

std::vector<int> empty_cells_of_ring(Grid grid, const Board& board, int ring) {
  std::vector<int> walk = grid.ring(ring);
  std::erase_if(walk, [&](int cell) { return board[cell] != no_piece; });
  return walk;
}

/// The ring beam as its definition reads: make every child, sort, cut.
Board naive_ring(const Puzzle& puzzle, const Board& before, const std::vector<int>& walk,
                 std::size_t width) {
  struct Child {
    int score;
    std::size_t parent;
    Code code;
  };
  std::vector<std::pair<int, Board>> beam = {{0, before}};
  for (std::size_t step = 0; step < walk.size(); ++step) {
    std::vector<Child> children;
    for (std::size_t parent = 0; parent < beam.size(); ++parent) {
      const Board& board = beam[parent].second;
      for (const int piece : puzzle.unused_pieces(board)) {
        for (int turns = 0; turns < 4; ++turns) {
          Child& child =
              children.emplace_back(Child{beam[parent].first, parent, code_of(piece, turns)});
          for (int side = 0; side < 4; ++side) {
            const int other = puzzle.grid.neighbour(walk[step], side);
            const bool counts = before[other] != no_piece ||
                                (step > 0 && other == walk[step - 1]) ||
                                (step + 1 == walk.size() && other == walk[0]);
            if (counts &&
                puzzle.sides(child.code)[side] == puzzle.sides(board[other])[opposite(side)])
              ++child.score;
          }
        }
      }
    }
    std::ranges::stable_sort(children, std::greater{}, &Child::score);
    children.resize(std::min(width, children.size()));
    std::vector<std::pair<int, Board>> next;
    for (const Child& child : children)
      next.emplace_back(child.score, beam[child.parent].second).second[walk[step]] = child.code;
    beam = std::move(next);
  }
  return beam.front().second;
}

void expect_naive_rings(const Puzzle& puzzle, std::size_t width, const kernels::Kernels& table) {
  const Trial trial(puzzle, Rules::legal, table);
  Board board = FrameSearch(puzzle, Random(width)).next();
  RingBeam beam(trial.context, width);
  for (int ring = 1; ring < puzzle.grid.rings(); ++ring) {
    const std::vector<int> walk = empty_cells_of_ring(puzzle.grid, board, ring);
    if (walk.empty()) continue;
    const Board expected = naive_ring(puzzle, board, walk, width);
    beam.fill(board, walk);
    ASSERT_EQ(board, expected) << puzzle.name << ", width " << width << ", ring " << ring << ", "
                               << table.name;
  }
}

TEST(RingBeam, EqualsANaiveBeamAtManyWidths) {
  for (const kernels::Kernels* table : kernels::available_kernels()) {
    for (const std::size_t width : {1, 2, 3, 7, 16, 33, 100}) {
      for (const Puzzle& puzzle : {made_up(3, 3, 3), made_up(4, 7, 4, 0, width),
                                   made_up(7, 7, 9, 5, width), made_up(9, 5, 3, 2, width)}) {
        expect_naive_rings(puzzle, width, *table);
      }
    }
  }
}

TEST(RingBeam, EqualsANaiveBeamOverSeveralChunksAndPastAWordOfPieces) {
  on_threads(8, [] { expect_naive_rings(made_up(5, 6, 12), 7000, kernels::best_kernels()); });
  expect_naive_rings(made_up(20, 18, 22, 3), 3, kernels::best_kernels());
}

TEST(Cas, RebuildsThePublishedBoardFromItsFrame) {
  const Board published = start_board(read_document(read_file(E2LAB_TEST_DATA "/cas-437.txt"), {}),
                                      official_puzzle(), {});
  ASSERT_EQ(score_of(official_puzzle(), published), 437);
  const Board frame = frame_of(official_puzzle(), published);
  for (const kernels::Kernels* table : kernels::available_kernels()) {
    for (const int threads : {1, 2, 8}) {
      Trial trial(official_puzzle(), Rules::legal, *table);
      trial.spec.given = frame;
      on_threads(threads,
                 [&] { EXPECT_EQ(trial.run("start=cas; destroy=none").loop.board, published); });
    }
  }
}

TEST(Cas, TheRingsAnswerForEveryBreak) {
  const RunResult result = Trial(official_puzzle()).run("start=cas(64); destroy=none");
  int broken = 0;
  for (const RingResult& ring : result.opening.rings) broken += ring.breaks;
  EXPECT_EQ(result.score + broken, 480);
  EXPECT_EQ(result.opening.rings.front().pool, 191);
  EXPECT_EQ(std::ranges::count(result.opening.fits, -1), 65);
}

TEST(Cas, TheBaselineAndTheHybridLeaveTheirRingsAlone) {
  for (const auto& [start, rings] : {std::pair("frame", 1), {"cas(16, rings=3)", 3}}) {
    const RunResult result =
        Trial(official_puzzle())
            .run(fmt::format("start={}; destroy=random; accept=anneal(0.4, 0.1)", start), 50000);
    EXPECT_NE(result.loop.board, result.opening.board);
    for (int cell = 0; cell < 256; ++cell) {
      EXPECT_TRUE(official_puzzle().grid.ring_of(cell) >= rings ||
                  result.loop.board[cell] == result.opening.board[cell]);
    }
  }
}

TEST(Frames, AreDistinctAndPerfect) {
  const Puzzle puzzle = instance(4);
  FrameSearch search(puzzle, Random(1));
  std::set<Board> frames;
  for (int i = 0; i < 200; ++i) {
    const Board frame = *frames.insert(search.next()).first;
    ASSERT_EQ(score_of(puzzle, frame), 60);
    ASSERT_EQ(frame_of(puzzle, frame), frame);
  }
  EXPECT_EQ(frames.size(), 200U);
}

TEST(Frames, AnImperfectOneIsRefusedAtItsCell) {
  auto [puzzle, board] = generate_puzzle({5, 5}, 60, 0, 1);
  std::swap(board[1], board[3]);
  EXPECT_THAT(refusal_of([&, &own = puzzle, &swapped = board] { return frame_of(own, swapped); }),
              HasSubstr("A1 does not match A2"));
}

TEST(FullSizeFrames, AreFoundOnALongStrip) {
  for (const Grid grid : {Grid{2, 32}, Grid{32, 2}}) {
    const Puzzle puzzle = generate_puzzle(grid, usual_colours(grid), 0, 1).puzzle;
    EXPECT_EQ(score_of(puzzle, FrameSearch(puzzle, Random(1)).next()), grid.max_score());
  }
}

TEST(Frames, APuzzleWithNoneIsRefused) {
  const Puzzle puzzle{"odd", {2, 2}, {{0, 0, 1, 1}, {0, 0, 1, 1}, {0, 0, 1, 1}, {0, 0, 1, 2}}};
  EXPECT_THAT(refusal_of([&] { return FrameSearch(puzzle, Random(1)).next(); }),
              HasSubstr("no perfect frame"));
}

int best_by_brute_force(const Puzzle& puzzle, Board& board, std::span<const int> cells) {
  if (cells.empty()) return score_of(puzzle, board);
  int best = 0;
  for (const int piece : puzzle.unused_pieces(board)) {
    for (int turns = 0; turns < 4; ++turns) {
      board[cells[0]] = code_of(piece, turns);
      best = std::max(best, best_by_brute_force(puzzle, board, cells.subspan(1)));
    }
  }
  board[cells[0]] = no_piece;
  return best;
}

TEST(RingMip, AgreesWithBruteForceOnTinyRings) {
  int improved = 0;
  for (std::uint64_t seed = 1; seed <= 16; ++seed) {
    Trial trial(seed % 2 == 0 ? made_up(4, 4, 4, 0, seed) : made_up(3, 6, 4, 0, seed));
    const Puzzle& puzzle = trial.puzzle;
    Board frame = FrameSearch(puzzle, Random(seed)).next();
    const std::vector<int> walk = puzzle.grid.ring(1);
    Board board = naive_ring(puzzle, frame, walk, 1);
    const int greedy = score_of(puzzle, board);
    const MipProof proof = improve_ring_by_mip(trial.context, board, walk, {1'000'000});
    EXPECT_TRUE(proof.optimal && is_legal(puzzle, board));
    EXPECT_EQ(score_of(puzzle, board), best_by_brute_force(puzzle, frame, walk));
    EXPECT_EQ(score_of(puzzle, frame) + proof.bound, score_of(puzzle, board));
    improved += score_of(puzzle, board) > greedy ? 1 : 0;
  }
  EXPECT_GT(improved, 0);
}

// The optima come from an independent model of the same rings.
TEST(FullSizeRingMip, ProvesTheKnownOptimaInsideTheFirstPublishedBoard) {
  const std::string path = E2LAB_TEST_DATA "/../../../shared/data/cas-published.tsv";
  if (!std::filesystem::exists(path)) GTEST_SKIP() << "the folder ../shared is absent";
  const std::string table = read_file(path).text;
  const Source letters{path, table.substr(table.find('\n', table.find('\n') + 1) - 1024, 1024)};
  Trial trial(official_puzzle());
  const Puzzle& puzzle = trial.puzzle;
  for (const auto& [ring, optimum] : {std::pair(2, 81), {4, 54}, {5, 35}}) {
    Board board = start_board(read_document(letters, {}), puzzle, {});
    for (int cell = 0; cell < puzzle.grid.cells(); ++cell) {
      if (puzzle.grid.ring_of(cell) >= ring) board[cell] = puzzle.pinned_board()[cell];
    }
    const int before = score_of(puzzle, board);
    const std::vector<int> walk = empty_cells_of_ring(puzzle.grid, board, ring);
    RingBeam(trial.context, 1024).fill(board, walk);
    const MipProof proof = improve_ring_by_mip(trial.context, board, walk, {1'000'000});
    EXPECT_TRUE(proof.optimal);
    EXPECT_EQ(proof.bound, optimum);
    EXPECT_EQ(score_of(puzzle, board) - before, optimum);
  }
}

TEST(RingMip, AtAnyLimitIsNeverBelowTheBeamNorAboveItsBound) {
  const Puzzle puzzle = made_up(7, 7, 9);
  const int by_beam = Trial(puzzle).run("start=cas(2); destroy=none").opening.rings[0].matches;
  for (const int pivots : {1, 100, 1000, 5000}) {
    const RingResult ring =
        Trial(puzzle)
            .run(fmt::format("start=cas(2, mip, pivots={}); destroy=none", pivots))
            .opening.rings[0];
    EXPECT_GE(ring.matches, by_beam);
    EXPECT_LE(ring.matches, ring.bound);
    EXPECT_EQ(ring.optimal == 1, ring.matches == ring.bound);
  }
}

}  // namespace
}  // namespace e2lab
