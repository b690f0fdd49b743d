// Stretches whose cuts are far too low, as when a pilot misses the states with most descendants.
#include "src/beam/stretch.hpp"

#include <set>

#include "src/beam/order.hpp"
#include "tests/support.hpp"

namespace e2lab {
namespace {

class LowCuts : public testing::Test {
 protected:
  static constexpr std::size_t width = 10'000;

  const kernels::Kernels& table = kernels::best_kernels();
  const Puzzle& puzzle = official_puzzle();
  Board start = puzzle.pinned_board();
  std::vector<int> order = fill_order(puzzle.grid, start, {3, 0, 2});
  BeamSteps steps{puzzle, start, order, BeamOptions{}, Random(1)};
  Layer layer = steps.root();
};

/// Cuts that stop nothing, so that one state fills every layer.
class FloodingSubBeam : public LowCuts {
 protected:
  FloodingSubBeam() {
    for (int depth = 0; depth < 8; ++depth) plan.push_back({steps.prepare(depth), {}, width});
  }
  bool run(const std::function<bool()>& flush) {
    return SubBeam(table).run(plan, layer, 0, 1, output, flush);
  }

  SubBeamOutput output{layer.record_bytes()};
  std::vector<PlannedStep> plan;
};

TEST_F(FloodingSubBeam, AsksToBeFlushedAndStopsIfItIsNot) {
  EXPECT_FALSE(run([] { return false; }));
  EXPECT_TRUE(run([] { return true; }));
  EXPECT_EQ(output.states.size(), width);
}

TEST_F(FloodingSubBeam, StopsOnceNoMoreStatesCanPassALayer) {
  plan[3].width = plan[4].width = plan[5].width = plan[6].width = 1'000'000;
  ASSERT_TRUE(run([] { return true; }));
  EXPECT_EQ(output.made.back(), width);
  EXPECT_LT(output.made[6], plan[6].width);
}

/// The pilot sees a layer with far lower keys than the sub-beams get, so each leaves far too many.
class FloodedStretch : public LowCuts {
 protected:
  static constexpr int depth = 20;
  /// A state's key, its parent, and its placements.
  using State = std::vector<std::int64_t>;

  FloodedStretch() {
    LayerStep step(table, layer.record_bytes());
    for (int filled = 0; filled < depth; ++filled) {
      step.advance(steps.prepare(filled), layer, width, raised);
      std::swap(layer, raised);
    }
    raised.sample(layer, layer.size());
    for (std::int32_t* keys : raised.from(0).keys) {
      for (std::int32_t& key : std::span(keys, raised.size())) key += 20 * key_unit;
    }
  }

  std::vector<State> stored_on(int threads) {
    std::vector<State> states;
    on_threads(threads, [&] {
      Stretch stretch(table, layer.record_bytes());
      stretch.plan(steps, depth, layer, std::vector(2, width));
      Layer next(layer.record_bytes());
      const Origins origins = stretch.run(raised, next, never_stop).value();
      for (std::size_t i = 0; i < next.size(); ++i) {
        State& state = states.emplace_back(State{next.key(i), origins.parents[i]});
        std::copy_n(&origins.codes[i * origins.steps], origins.steps, std::back_inserter(state));
      }
    });
    return states;
  }

  Layer raised{layer.record_bytes()};
};

TEST_F(FloodedStretch, StaysInItsRoomAndStoresTheSameStatesOnAnyThreads) {
  const std::vector<State> states = stored_on(1);
  EXPECT_GT(states.size(), width / 2);
  EXPECT_LE(states.size(), Stretch::room_for(width));
  EXPECT_EQ(std::set(states.begin(), states.end()).size(), states.size());
  for (const int threads : {2, 4}) EXPECT_TRUE(stored_on(threads) == states) << threads;
}

}  // namespace
}  // namespace e2lab
