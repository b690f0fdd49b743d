// The destroy operators that draw by weight, each against a plain twin.
#include <cmath>
#include <numeric>
#include <set>

#include "tests/src/run_of_holes.hpp"

namespace e2lab {
namespace {

using Weights = std::vector<double>;  // by cell

/// A formula, and the same in C++.
struct Weighting {
  std::string text;
  double (*of)(int conflicts, int row, int column, int ring, double progress);
};

const std::vector<Weighting> weightings = {
    {"1", [](int, int, int, int, double) { return 1.0; }},
    {"1 + 0.1 * conflicts", [](int n, int, int, int, double) { return 1 + 0.1 * n; }},
    {"conflicts^4", [](int n, int, int, int, double) { return std::pow(n, 4); }},
    {"exp(9 * conflicts)", [](int n, int, int, int, double) { return std::exp(9 * n); }},
    {"progress + conflicts", [](int n, int, int, int, double at) { return at + n; }},
    {"4 - conflicts", [](int n, int, int, int, double) { return 4.0 - n; }},
    {"row < 2 ? column : 0", [](int, int y, int x, int, double) { return y < 2 ? x * 1.0 : 0; }},
    {"exp(3 * column)", [](int, int, int x, int, double) { return std::exp(3 * x); }},
    {"max(ring - progress, abs(conflicts - 1) * progress)",
     [](int n, int, int, int ring, double at) {
       return std::max(ring - at, std::abs(n - 1) * at);
     }}};

Weights weights_in(RunOfHoles& run, const Weighting& weighting, int step) {
  const Puzzle& puzzle = run.board().context().puzzle;
  Weights weights;
  for (int cell = 0; cell < puzzle.grid.cells(); ++cell) {
    const auto [row, column] = std::div(cell, puzzle.grid.width);
    weights.push_back(weighting.of(run.conflicts_at(cell), row, column, puzzle.grid.ring_of(cell),
                                   Moment{step}.progress()));
  }
  for (const Pin& pin : puzzle.pins) weights[pin.cell] = 0;
  return weights;
}

/// Takes the cell out of `weights`. -1 once none has a weight.
int plain_draw(Weights& weights, Random& random) {
  double spin = random.fraction() * std::accumulate(weights.begin(), weights.end(), 0.0);
  for (int cell = 0; cell < std::ssize(weights); ++cell) {
    if ((spin -= weights[cell]) >= 0) continue;
    weights[cell] = 0;
    return cell;
  }
  return -1;
}

/// Each cell must be lifted about as often by both, and never by `run` if never by the twin.
void expect_like_twin(RunOfHoles& run, const std::function<std::vector<int>(Random&)>& twin) {
  constexpr int holes = 6000;
  Random random(5);
  std::vector<std::array<double, 2>> lifted(run.board().context().puzzle.grid.cells());
  for (int iteration = 0; iteration < holes; ++iteration) {
    const std::vector<int> hole = run.hole(iteration);
    ASSERT_EQ(std::set(hole.begin(), hole.end()).size(), hole.size());
    for (const int cell : hole) ++lifted[cell][0];
    for (const int cell : twin(random)) ++lifted[cell][1];
  }
  for (const auto [ours, plain] : lifted)
    EXPECT_NEAR(ours, plain, 4.5 * std::sqrt((ours + plain) * (1 - (ours + plain) / (2 * holes))));
}

TEST(Weights, CellsAreDrawnAsAPlainRouletteDrawsThem) {
  const Puzzle puzzle = made_up(9, 7, 7, 3);
  for (const Weighting& weighting : weightings) {
    for (const int wanted : {1, 5, 20}) {
      SCOPED_TRACE(fmt::format("{} cells by {}", wanted, weighting.text));
      RunOfHoles run(puzzle, fmt::format("weighted({}, {})", wanted, weighting.text), 1,
                     wanted == 5 ? Rules::study : Rules::legal, "greedy");
      run.hole(0);  // and then all that it has listed goes stale
      run.board().load(Trial(puzzle).run("destroy=random", 30).loop.board);
      run.begin_step(100);
      const Weights weights = weights_in(run, weighting, 100);
      const auto weighty = std::ranges::count_if(weights, [](double weight) { return weight > 0; });
      for (int iteration = 0; iteration < 300; ++iteration) {
        const std::vector<int> hole = run.hole(iteration);
        ASSERT_EQ(std::ssize(hole), std::min<std::ptrdiff_t>(wanted, weighty));
        for (const int cell : hole) ASSERT_GT(weights[cell], 0);
      }
      expect_like_twin(run, [&](Random& random) {
        Weights left = weights;
        std::vector<int> hole;
        while (std::ssize(hole) < std::min<std::ptrdiff_t>(wanted, weighty))
          hole.push_back(plain_draw(left, random));
        return hole;
      });
    }
  }
}

// One random word picks both a class and a cell of it.
TEST(Weights, TheCellThatADrawTakesIsIndependentOfItsClass) {
  constexpr int draws = 600'000;
  constexpr int cells = 200;
  constexpr std::int32_t weights[] = {1000, 30'000, 0, 900'000, 5000};
  std::vector<std::array<int, cells>> counts(kernels::cell_classes);
  Random random(1);
  for (int draw = 0; draw < draws; ++draw) {
    std::array<std::int32_t, kernels::cell_classes> shares{};
    std::partial_sum(std::begin(weights), std::end(weights), shares.begin());
    std::uint32_t bits = kernels::draw_word(kernels::draw_counter(random.bits(), 0));
    const std::uint32_t chosen = kernels::take_class(weights, shares.data(), 1, bits);
    ++counts[chosen][kernels::scale_below<std::uint32_t>(bits, cells)];
  }
  for (int each = 0; each < kernels::cell_classes; ++each) {
    const double expected = 1.0 * draws * weights[each] / 936'000 / cells;
    double squares = 0;
    for (const int count : counts[each]) squares += (count - expected) * (count - expected);
    EXPECT_NEAR(squares, cells * expected, 4.5 * std::sqrt(2 * cells) * expected) << each;
  }
}

TEST(Weights, WithNoneThereIsNoHole) {
  const Puzzle puzzle = made_up(4, 4, 4);
  for (const char* name : {"weighted", "window", "related"})
    EXPECT_THAT(RunOfHoles(puzzle, fmt::format("{}(weight=0)", name), 1).hole(0),
                testing::IsEmpty());
}

TEST(Weights, AWindowLiesAroundItsCellAndInsideTheBoard) {
  const Puzzle puzzle = made_up(9, 7, 7, 3);
  const Board pins = puzzle.pinned_board();
  RunOfHoles run(puzzle, "window(3, 4, conflicts^4)", 1, Rules::legal, "greedy");
  const Weights weights = weights_in(run, weightings[2], 0);
  expect_like_twin(run, [&](Random& random) {
    Weights left = weights;
    const auto [row, column] = std::div(plain_draw(left, random), 9);
    const int top = std::clamp(row - 1, 0, 4);
    const int first = std::clamp(column - 1 - random.below(2), 0, 5);
    std::vector<int> hole(12);
    for (int i = 0; i < 12; ++i) hole[i] = (top + i / 4) * 9 + first + i % 4;
    std::erase_if(hole, [&](int cell) { return pins[cell] != no_piece; });
    return hole;
  });
}

TEST(Weights, RelatedCellsShareMostColoursWithTheFirst) {
  const Puzzle puzzle = made_up(9, 7, 7, 3);
  RunOfHoles run(puzzle, "related(6, conflicts^4)", 1, Rules::legal, "greedy");
  run.hole(0);
  const Board board = Trial(puzzle).run("destroy=random", 300).loop.board;
  run.board().load(board);
  const Weights weights = weights_in(run, weightings[2], 0);
  std::vector<int> free;
  for (const int slot : run.board().free_slots()) free.push_back(run.board().cell_of(slot));
  std::vector<Sides> sorted = puzzle.edges(board);
  for (Sides& sides : sorted) std::ranges::sort(sides);
  expect_like_twin(run, [&](Random& random) {
    Weights left = weights;
    const int first = plain_draw(left, random);
    std::vector<std::pair<std::ptrdiff_t, std::uint64_t>> likeness(board.size());
    for (const int cell : free) {
      Sides shared;
      likeness[cell] = {
          std::ranges::set_intersection(sorted[first], sorted[cell], shared.begin()).out -
              shared.begin() + (cell == first ? 1 : 0),
          random.bits()};
    }
    std::vector<int> hole(6);
    std::ranges::partial_sort_copy(
        free, hole, [&](int one, int other) { return likeness[one] > likeness[other]; });
    return hole;
  });
}

TEST(Weights, EvenOnesScoreAsRandomHolesDo) {
  Trial trial(instance(0));
  double sum = 0;
  double squares = 0;
  constexpr int seeds = 40;
  for (trial.spec.seed = 0; trial.spec.seed < seeds; ++trial.spec.seed) {
    const int lead = trial.run("destroy=weighted(12, 1)", 5000).score -
                     trial.run("destroy=random(12)", 5000).score;
    sum += lead;
    squares += lead * lead;
  }
  EXPECT_LT(std::abs(sum), 3 * std::sqrt(squares));
}

}  // namespace
}  // namespace e2lab
