#include "src/beam/chain.hpp"

#include <algorithm>
#include <set>

#include "src/beam/children.hpp"
#include "src/beam/guided_beam.hpp"
#include "tests/src/plain_chain.hpp"
#include "tests/support.hpp"

namespace e2lab {
namespace {

/// One state, which takes the child that it is told to.
struct Path {
  Path(const Puzzle& puzzle, const Board& start, const std::vector<int>& order, double foresight,
       const kernels::Kernels& own = kernels::best_kernels())
      : table(own),
        steps(puzzle, start, order, {.foresight = foresight}, Random(1)),
        layer(steps.root()) {}

  void rate(int depth) {
    step = steps.prepare(depth);
    children.find(table, step, {}, layer.from(0), 1);
  }
  void take(std::size_t child) {
    Layer next(layer.record_bytes());
    next.resize(1);
    children.grow(table, step, layer.from(0), child, 1, next.from(0));
    layer = std::move(next);
  }
  /// The first children match their seams, and most others break some.
  [[nodiscard]] std::size_t some_child(Random& random) const {
    return random.below(4) > 0 ? 0 : random.index_below(children.size());
  }
  [[nodiscard]] Code code(std::size_t child) const {
    return Children::code_of(children.moves()[child]);
  }

  /// What `plan` adds to the key of this state's child `code`, before that is built.
  std::int32_t foreseen(ChainPlan& plan, const BeamPieces& pieces, int filled, Code code) const {
    const kernels::RecordLayout& layout = step.tables.layout;
    std::vector record(layer.from(0).records, layer.from(0).records + layout.bytes);
    const std::shared_ptr<const ChainTables> tables = plan.at(filled);
    std::int32_t key = 0;
    table.beam_chain(tables->chain, layout, record.data(), 1, &key);
    const std::uint8_t* message = &record[layout.messages_at];
    for (const int side : tables->message_sides) {
      key += plan.message_keys()[message[pieces.puzzle.sides(code)[side] % layout.classes]];
      message += layout.classes;
    }
    return key;
  }

  const kernels::Kernels& table;
  BeamSteps steps;
  Layer layer;
  Step step{};
  Children children;
};

struct ChainCase {
  std::string name;
  Puzzle puzzle;
  Board start;
  std::vector<int> order;
};

std::vector<ChainCase> chain_cases() {
  std::vector<ChainCase> cases;
  const auto add = [&](const std::string& name, const Puzzle& puzzle) -> ChainCase& {
    const Board pins = puzzle.pinned_board();
    return cases.emplace_back(
        ChainCase{name, puzzle, pins, fill_order(puzzle.grid, pins, {3, 0, 2})});
  };
  add("pins", made_up(9, 8, 14, 4));
  add("two banks", made_up(12, 12, 30, 2));
  add("more than 256 pieces", made_up(18, 17, 20));
  add("three lines", made_up(9, 3, 9));
  Random(1).shuffle(add("shuffled", made_up(7, 7, 5, 2)).order);

  const SolvedPuzzle solved = generate_puzzle({10, 10}, 14, 0, 1);
  ChainCase& ring = add("one ring in a kept frame", solved.puzzle);
  for (const int cell : solved.puzzle.grid.ring(0)) ring.start[cell] = solved.solution[cell];
  ring.order = solved.puzzle.grid.ring(1);
  return cases;
}

// The kernel rounds messages to sixteenths and sums to 256ths of a placement, so it comes only
// near.
TEST(Chain, FollowsItsDefinition) {
  for (const auto& [name, puzzle, start, order] : chain_cases()) {
    const BeamPieces pieces(puzzle, start, built_in_prices);
    const Frontier frontier(pieces.puzzle, start, order);
    Path path(puzzle, start, order, 0);
    path.rate(0);
    ChainPlan whole(pieces, frontier, path.step.tables.layout, 1, 0);
    Board board = start;
    Random random(2);
    double squared_errors = 0;
    double squared_values = 0;
    for (int depth = 0; depth < std::ssize(order); ++depth) {
      path.rate(depth);
      const std::size_t child = path.some_child(random);
      if (depth > 0) {
        const double expected =
            1.1 * PlainChain(puzzle, start, order, board, depth).logs_with(path.code(child));
        const double error =
            static_cast<double>(path.foreseen(whole, pieces, depth, path.code(child))) / key_unit -
            expected;
        EXPECT_LT(std::abs(error), 1.5) << name << ", depth " << depth;
        squared_errors += error * error;
        squared_values += expected * expected;
      }
      board[order[depth]] = path.code(child);
      path.take(child);
    }
    EXPECT_LT(std::sqrt(squared_errors / squared_values), 0.1) << name;
  }
}

TEST(Chain, IsWorkedOutAfreshForEachStateAndRanksItsChildren) {
  for (const auto& [name, puzzle, start, order] : chain_cases()) {
    const BeamPieces pieces(puzzle, start, built_in_prices);
    const Frontier frontier(pieces.puzzle, start, order);
    for (const kernels::Kernels* table : kernels::available_kernels()) {
      Path blind(puzzle, start, order, 0, kernels::scalar_kernels);
      Path seeing(puzzle, start, order, 0.5, *table);
      blind.rate(0);
      ChainPlan plan(pieces, frontier, blind.step.tables.layout, 0.5);
      Random random(2);
      for (int depth = 0; depth < std::ssize(order); ++depth) {
        for (Path* path : {&blind, &seeing}) path->rate(depth);
        ASSERT_TRUE(std::ranges::equal(seeing.children.moves(), blind.children.moves()));
        const std::size_t child = blind.some_child(random);
        ASSERT_EQ(seeing.children.keys()[child] - blind.children.keys()[child],
                  blind.foreseen(plan, pieces, depth, blind.code(child)))
            << name << ", " << table->name << ", depth " << depth;
        for (Path* path : {&blind, &seeing}) path->take(child);
      }
    }
  }
}

// Lists are filtered in three ways, by the instruction set and by how many pieces are left.
TEST(Children, AreEveryDistinctPlacementOfTheUnusedPieces) {
  for (const auto& [name, puzzle, start, order] : chain_cases()) {
    for (const kernels::Kernels* table : kernels::available_kernels()) {
      Path path(puzzle, start, order, 0, *table);
      Board board = start;
      Random random(3);
      for (int depth = 0; depth < std::ssize(order); ++depth) {
        std::set<Sides> expected;
        for (const int piece : puzzle.unused_pieces(board)) {
          for (Code code = code_of(piece, 0); code < code_of(piece + 1, 0); ++code) {
            if (puzzle.allows(Rules::legal, order[depth], code))
              expected.insert(puzzle.sides(code));
          }
        }
        path.rate(depth);
        std::multiset<Sides> listed;
        for (std::size_t child = 0; child < path.children.size(); ++child)
          listed.insert(puzzle.sides(path.code(child)));
        ASSERT_TRUE(std::ranges::equal(listed, expected)) << name << ", depth " << depth;
        const std::size_t child = path.some_child(random);
        board[order[depth]] = path.code(child);
        path.take(child);
      }
    }
  }
}

TEST(LinkTable, LeavesOutNoMoreThanItMay) {
  using Side = LinkKind::Side;
  const Puzzle& puzzle = official_puzzle();
  const BeamPieces pieces(puzzle, puzzle.pinned_board(), no_prices);
  const auto rows_and_placements = [&](double most_left_out) {
    const LinkTable table(pieces, std::vector<std::int8_t>(256, 1),
                          {{Side::varying, Side::child, Side::free, Side::parent}}, most_left_out);
    kernels::ChainLink link{};
    table.attach(link);
    std::ptrdiff_t placements = 0;
    for (const kernels::ChainRow& row : std::span(link.rows, 23 * link.row_count))
      placements += kernels::row_places - std::ranges::count(row.weight, 0);
    return std::pair(link.row_count, placements);
  };
  constexpr int all = 4 * 191;
  EXPECT_EQ(rows_and_placements(0).second, all);
  EXPECT_GE(rows_and_placements(0.04).second, 0.96 * all);
  EXPECT_LT(rows_and_placements(0.04).first, rows_and_placements(0).first);
}

TEST(Chain, GainsMoreThanEightTimesTheWidth) {
  for (const Puzzle& puzzle : {official_puzzle(), made_up(16, 16, 40)}) {
    Trial trial(puzzle);
    int gain = 0;
    for (trial.spec.seed = 1; trial.spec.seed <= 10; ++trial.spec.seed) {
      gain += trial.run("start=guided(64); destroy=none").score -
              trial.run("start=guided(512, foresight=0); destroy=none").score;
    }
    EXPECT_GT(gain, 0) << puzzle.name;
  }
}

}  // namespace
}  // namespace e2lab
