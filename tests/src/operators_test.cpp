#include <algorithm>
#include <set>

#include "src/repair/accept/operators.hpp"
#include "src/repair/destroy/operators.hpp"
#include "src/repair/refill/assignment.hpp"
#include "tests/support.hpp"

namespace e2lab {
namespace {

/// A greedy board under the legal rules, ready for a hole.
class Holes : public testing::Test {
 protected:
  std::set<int> cells_chosen_by(const std::string& text) {
    auto destroy = make_operator<Destroy>(Recipe("destroy=" + text)[Axis::destroy], work_);
    const Urn urn = std::visit([&](auto& op) { return op.urn(work_, random_); }, destroy);
    work_.draw(urn, random_.bits(), *hole_);
    std::set<int> cells;
    for (int i = 0; i < hole_->size; ++i) cells.insert(work_.cell_of(hole_->slot[i]));
    EXPECT_EQ(std::ssize(cells), hole_->size);
    for (const Pin& pin : trial_.puzzle.pins) EXPECT_FALSE(cells.contains(pin.cell));
    return cells;
  }
  int conflicts_at(int cell) { return work_.conflicts()[work_.slot_of(cell)]; }
  bool is_free(int cell) const { return trial_.puzzle.pinned_board()[cell] == no_piece; }

  Trial trial_{instance(0)};
  WorkBoard work_{trial_.context, trial_.run("destroy=none").loop.board,
                  trial_.puzzle.pinned_board()};
  Random random_{1};
  std::unique_ptr<Hole> hole_ = std::make_unique<Hole>();
};

TEST_F(Holes, MismatchedLeavesNoWorseCellBehind) {
  const std::set<int> cells = cells_chosen_by("mismatched(12)");
  ASSERT_EQ(cells.size(), 12U);
  const int least = conflicts_at(work_.cell_of(hole_->slot[11]));
  for (int cell = 0; cell < 256; ++cell) {
    EXPECT_TRUE(cells.contains(cell) ? conflicts_at(cell) >= least
                                     : !is_free(cell) || conflicts_at(cell) <= least);
  }
}

TEST_F(Holes, RandomReachesEveryFreeCell) {
  std::set<int> seen;
  for (int draw = 0; draw < 300; ++draw) seen.merge(cells_chosen_by("random(12)"));
  EXPECT_EQ(seen.size(), 248U);
}

TEST_F(Holes, BandIsTheTopmostWorstWindow) {
  std::vector<int> sums(15);
  for (int top = 0; top < 15; ++top) {
    for (int cell = 16 * top; cell < 16 * top + 32; ++cell) sums[top] += conflicts_at(cell);
  }
  const auto top = static_cast<int>(std::ranges::max_element(sums) - sums.begin());
  const std::set<int> cells = cells_chosen_by("band(2)");
  for (int cell = 0; cell < 256; ++cell)
    EXPECT_EQ(cells.contains(cell), is_free(cell) && cell / 16 >= top && cell / 16 <= top + 1);
}

TEST_F(Holes, AComponentOfOneIsAConflictedCellAndItsNeighbours) {
  const std::set<int> cells = cells_chosen_by("component(1)");
  const int centre = work_.cell_of(hole_->slot[0]);
  EXPECT_GT(conflicts_at(centre), 0);
  std::set<int> expected = {centre};
  for (int side = 0; side < 4; ++side) {
    if (const int other = trial_.puzzle.grid.neighbour(centre, side); other >= 0 && is_free(other))
      expected.insert(other);
  }
  EXPECT_EQ(cells, expected);
}

TEST_F(Holes, AssignmentEqualsTheExactRefillOnScatteredCells) {
  AssignmentRepair assignment({}, work_);
  for (int draw = 0; draw < 50; ++draw) {
    ASSERT_EQ(cells_chosen_by("scattered(8)").size(), 8U);
    const int best = trial_.context.kernels.refill_exact(work_.planes(), *hole_);
    work_.restore(*hole_);
    ASSERT_EQ(assignment.refill(work_, random_, *hole_), best);
    work_.restore(*hole_);
  }
}

TEST_F(Holes, TheRouletteFollowsItsRewards) {
  AdaptiveDestroy adaptive(Recipe("destroy=adaptive(0.1)")[Axis::destroy], work_);
  int large = 0;
  for (int draw = 0; draw < 1000; ++draw) {
    const Urn urn = adaptive.urn(work_, random_);
    adaptive.learn(urn, urn.count > 12 ? Outcome::rejected : Outcome::improved);
    large += draw >= 500 && urn.tag == 2 ? 1 : 0;
  }
  EXPECT_LT(large, 10);
  EXPECT_GT(adaptive.weights()[0], 5 * adaptive.weights()[2]);
}

TEST(Accept, AnnealingKeepsALossAtTheBoltzmannRate) {
  AnnealAccept anneal(Recipe("accept=anneal(4, 1)")[Axis::accept]);
  anneal.set_moment({progress_steps / 2});
  Random random(1);
  int kept = 0;
  for (int draw = 0; draw < 20000; ++draw) kept += anneal.accepts({}, -3, random) ? 1 : 0;
  EXPECT_NEAR(kept / 20000.0, std::exp(-3 / 2.0), 0.01);
  EXPECT_TRUE(anneal.accepts({}, 0, random));
}

TEST(Accept, LateLooksBackExactlyItsHistory) {
  LateAccept late(Recipe("accept=late(2)")[Axis::accept], 10);
  Random random(1);
  EXPECT_TRUE(late.accepts({10, 15}, 5, random));
  EXPECT_TRUE(late.accepts({15, 15}, -4, random));
  EXPECT_FALSE(late.accepts({11, 15}, -1, random));
}

TEST(Recipe, ReadsBackItsTextAndRefusesWithTheChoices) {
  const Recipe recipe("start=cas(8, shell=mip); accept=anneal(t1=0.1); restart=kick(5, 6)");
  EXPECT_EQ(Recipe(recipe.text()), recipe);
  EXPECT_THAT(refusal_of([] { return Recipe("destroy=rnadom"); }),
              HasSubstr("choose from: mismatched, random"));
  EXPECT_THAT(refusal_of([] { return Recipe("accept=late(0)"); }), HasSubstr("from 1 to"));
  EXPECT_THAT(refusal_of([] {
                Recipe("destroy=random(17)").require_fit({4, 4});
              }),
              HasSubstr("larger than the board"));
}

}  // namespace
}  // namespace e2lab
