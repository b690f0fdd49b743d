// Holes have the distributions that define them, and are independent of each other.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "tests/src/run_of_holes.hpp"

namespace e2lab {
namespace {

/// Counts how often each of some equally likely outcomes comes.
class EvenCounts {
 public:
  explicit EvenCounts(int outcomes) : counts_(outcomes) {}
  void add(int outcome) { ++counts_.at(outcome); }

  /// How many standard deviations the chi-squared statistic lies above its mean.
  [[nodiscard]] double excess() const {
    const auto outcomes = static_cast<double>(counts_.size());
    const double expected = std::accumulate(counts_.begin(), counts_.end(), 0.0) / outcomes;
    double sum = 0;
    for (const int count : counts_) sum += (count - expected) * (count - expected) / expected;
    return (sum - (outcomes - 1)) / std::sqrt(2 * (outcomes - 1));
  }

 private:
  std::vector<int> counts_;
};

constexpr double most_excess = 4.5;

TEST(Draws, RandomHolesAreUniformOverCellsAndOverPairsOfCells) {
  constexpr int cells = 256;
  const Puzzle puzzle = made_up(16, 16, 20);
  RunOfHoles run(puzzle, "random(12)", 1);
  std::vector by_place(12, EvenCounts(cells));
  std::vector pairs(3, EvenCounts(cells * (cells - 1)));
  const auto pair = [](int one, int other) {
    return one * (cells - 1) + other - (other > one ? 1 : 0);
  };
  for (int iteration = 0; iteration < 60'000; ++iteration) {
    const std::vector<int> hole = run.hole(iteration);
    for (int place = 0; place < 12; ++place) {
      by_place[place].add(hole[place]);
      for (int gap = 1; gap <= 3 && place + gap < 12; ++gap)
        pairs[gap - 1].add(pair(hole[place], hole[place + gap]));
    }
  }
  for (const EvenCounts& counts : by_place) EXPECT_LT(std::abs(counts.excess()), most_excess);
  for (const EvenCounts& counts : pairs) EXPECT_LT(std::abs(counts.excess()), most_excess);
}

// A hole's counters are evenly spaced, which a weak hash would show in three draws together.
TEST(Draws, ThreeDrawsOfOneHoleAreIndependent) {
  Random random(1);
  EvenCounts triples(32 * 32 * 32);
  for (int hole = 0; hole < 300'000; ++hole) {
    const std::uint64_t noise = random.bits();
    std::uint32_t outcome = 0;
    for (int place = 0; place < 3; ++place)
      outcome = 32 * outcome + kernels::draw_below(kernels::draw_counter(noise, place), 32U);
    triples.add(static_cast<int>(outcome));
  }
  EXPECT_LT(std::abs(triples.excess()), most_excess);
}

// Neighbouring lanes hold either a run's next iterations, or runs of neighbouring seeds.
TEST(Draws, HolesAreIndependentBetweenIterationsLanesAndSeeds) {
  constexpr int cells = 64;
  const Puzzle puzzle = made_up(8, 8, 9);
  RunOfHoles run(puzzle, "random(3)", 7);
  RunOfHoles next_seed(puzzle, "random(3)", 8);
  for (const int lag : {0, 1, 2, 32, 64}) {
    std::vector joint(4, EvenCounts(cells * cells));
    for (int iteration = 0; iteration < 30'000; ++iteration) {
      const std::vector<int> hole = run.hole(iteration);
      const std::vector<int> later = (lag == 0 ? next_seed : run).hole(iteration + lag);
      for (int k = 0; k < 4; ++k) joint[k].add(hole[k / 2] * cells + later[k % 2]);
    }
    for (const EvenCounts& counts : joint) EXPECT_LT(std::abs(counts.excess()), most_excess) << lag;
  }
}

TEST(Draws, MismatchedTakesEqualCellsEquallyOftenAndPinsTakeUpPlaces) {
  constexpr int wanted = 12;
  constexpr int holes = 20'000;
  const Puzzle puzzle = made_up(7, 7, 4, 14);
  for (const Rules rules : {Rules::legal, Rules::study}) {
    RunOfHoles run(puzzle, "mismatched(12)", 1, rules);
    std::vector<int> taken(49);
    const auto conflicts = [&](int cell) { return run.conflicts_at(cell); };
    for (int iteration = 0; iteration < holes; ++iteration) {
      const std::vector<int> hole = run.hole(iteration);
      ASSERT_TRUE(std::ranges::is_sorted(hole, std::greater{}, conflicts));
      for (const int cell : hole) ++taken[cell];
    }
    const Board pins = puzzle.pinned_board();
    std::array<int, 5> equals{};
    for (int cell = 0; cell < 49; ++cell)
      equals[conflicts(cell)] += pins[cell] == no_piece || rules == Rules::study ? 1 : 0;
    for (int cell = 0; cell < 49; ++cell) {
      const int worse = std::accumulate(equals.begin() + conflicts(cell) + 1, equals.end(), 0);
      const double share =
          pins[cell] != no_piece || conflicts(cell) == 0
              ? 0
              : std::clamp(1.0 * (wanted - worse) / equals[conflicts(cell)], 0.0, 1.0);
      EXPECT_NEAR(taken[cell], share * holes, most_excess * std::sqrt(holes * share * (1 - share)));
    }
  }
}

}  // namespace
}  // namespace e2lab
