#include <algorithm>
#include <map>

#include "src/beam/children.hpp"
#include "src/beam/guided_beam.hpp"
#include "tests/support.hpp"

namespace e2lab {
namespace {

/// The looks of docs/methods.md, from a board alone.
struct PlainLooks {
  const Puzzle& puzzle;
  std::vector<int> order;

  /// The sides of `cell` whose neighbours the beam has filled, the earliest first.
  [[nodiscard]] std::vector<int> filled_sides(const Board& board, int cell) const {
    std::vector<int> sides;
    for (const int earlier : order) {
      for (int side = 0; side < 4; ++side) {
        if (puzzle.grid.neighbour(cell, side) == earlier && board[earlier] != no_piece)
          sides.push_back(side);
      }
    }
    return sides;
  }

  [[nodiscard]] bool matches(const Board& board, int cell, Code code, int side) const {
    const int other = puzzle.grid.neighbour(cell, side);
    return other < 0 || board[other] == no_piece ||
           puzzle.sides(board[other])[opposite(side)] == puzzle.sides(code)[side];
  }

  [[nodiscard]] std::size_t sides_needed(int cell) const {
    const Board pins = puzzle.pinned_board();
    for (int side = 0; side < 4; ++side) {
      const int other = puzzle.grid.neighbour(cell, side);
      if (other >= 0 && pins[other] != no_piece) return 1;
    }
    return 2;
  }

  /// A piece that is unused on `before` must fit.
  [[nodiscard]] int level(const Board& board, int cell, const std::vector<int>& sides,
                          const Board& before) const {
    const std::vector<int> unused = puzzle.unused_pieces(before);
    const Board pins = puzzle.pinned_board();
    double all = 0;
    double beside_pins = 0;
    double fits = 0;
    bool one_is_unused = false;
    std::map<int, double> with_side;
    for (const int piece : puzzle.unused_pieces(pins)) {
      for (int turns = 0; turns < 4; ++turns) {
        const Code code = code_of(piece, turns);
        if (!puzzle.allows(Rules::legal, cell, code)) continue;
        const auto on = [&](const Board& around) {
          return [&, code](int side) { return matches(around, cell, code, side); };
        };
        ++all;
        for (const int side : sides) with_side[side] += on(board)(side) ? 1 : 0;
        if (!std::ranges::all_of(std::array{0, 1, 2, 3}, on(pins))) continue;
        ++beside_pins;
        if (!std::ranges::all_of(sides, on(board))) continue;
        ++fits;
        one_is_unused = one_is_unused || std::ranges::count(unused, piece) > 0;
      }
    }
    if (fits == 0 || !one_is_unused) return 0;
    double promised = beside_pins;
    for (const auto& [side, count] : with_side) promised *= count / all;
    fits /= 1 - std::pow(0.65, fits);
    return std::min(15, static_cast<int>(std::lround(std::log1p(fits / promised / 0.3) / 0.3)));
  }

  /// Of all cells after the one at `depth`.
  [[nodiscard]] int lasting_levels(const Board& board, int depth) const {
    int sum = 0;
    for (int later = depth + 1; later < std::ssize(order); ++later) {
      std::vector<int> sides = filled_sides(board, order[later]);
      if (sides.size() < sides_needed(order[later])) continue;
      sides.resize(sides_needed(order[later]));
      Board before = board;
      const auto begun =
          std::ranges::find(order, puzzle.grid.neighbour(order[later], sides.back()));
      for (const int cell : std::span(begun, order.end())) before[cell] = no_piece;
      sum += level(board, order[later], sides, before);
    }
    return sum;
  }

  /// `before` is the board without the latest placement.
  [[nodiscard]] int next_level(const Board& board, const Board& before, int depth) const {
    if (depth == std::ssize(order)) return 0;
    std::vector<int> sides = filled_sides(board, order[depth]);
    if (sides.size() < sides_needed(order[depth])) return 0;
    if (sides.size() > 2) sides.erase(sides.begin(), sides.end() - 2);
    return level(board, order[depth], sides, before);
  }
};

/// One state, which takes the child that it is told to.
struct Path {
  Path(const PlainLooks& plain, double foresight, const kernels::Kernels& own)
      : table(own),
        steps(plain.puzzle, plain.puzzle.pinned_board(), plain.order, {.foresight = foresight},
              Random(1)),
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

  const kernels::Kernels& table;
  BeamSteps steps;
  Layer layer;
  Step step{};
  Children children;
};

void expect_looks_as_defined(const PlainLooks& plain, const kernels::Kernels& table) {
  const std::int32_t level_key = to_key(0.5 * nats_a_level);
  Path blind(plain, 0, table);
  Path seeing(plain, 0.5, table);
  Board board = plain.puzzle.pinned_board();
  Random random(2);
  for (int depth = 0; depth < std::ssize(plain.order); ++depth) {
    for (Path* path : {&blind, &seeing}) path->rate(depth);
    ASSERT_EQ(seeing.children.size(), blind.children.size());
    // The first children match their seams, and the others break some.
    const std::size_t child = depth % 2 == 0 ? 0 : random.index_below(blind.children.size());
    const Board before = board;
    board[plain.order[depth]] = Children::code_of(seeing.children.moves()[child]);

    // The lasting look at the cell after the next one ends only when the child is built.
    const int lasting = plain.lasting_levels(board, depth + 1);
    ASSERT_EQ(seeing.children.keys()[child] - blind.children.keys()[child],
              level_key * (lasting + plain.next_level(board, before, depth + 1)))
        << table.name << ", depth " << depth;
    for (Path* path : {&blind, &seeing}) path->take(child);
    ASSERT_EQ(seeing.layer.key(0) - blind.layer.key(0),
              level_key * plain.lasting_levels(board, depth + 2))
        << table.name << ", depth " << depth;
  }
}

TEST(Foresight, KeysFollowTheirDefinition) {
  const Puzzle puzzle = made_up(8, 7, 16, 3);
  for (const bool shuffled : {false, true}) {
    PlainLooks plain{puzzle, fill_order(puzzle.grid, puzzle.pinned_board(), {3, 0, 2})};
    if (shuffled) Random(1).shuffle(plain.order);
    for (const kernels::Kernels* table : kernels::available_kernels())
      expect_looks_as_defined(plain, *table);
  }
}

TEST(Foresight, RaisesTheScoreOfANarrowBeam) {
  Trial trial(official_puzzle());
  int gain = 0;
  for (trial.spec.seed = 1; trial.spec.seed <= 20; ++trial.spec.seed) {
    gain += trial.run("start=guided(64); destroy=none").score -
            trial.run("start=guided(64, foresight=0); destroy=none").score;
  }
  EXPECT_GT(gain, 10);
}

}  // namespace
}  // namespace e2lab
