#include <algorithm>
#include <numeric>

#include "tests/kernels/each_table.hpp"
#include "tests/kernels/random_planes.hpp"

namespace e2lab::kernels {
namespace {

class RefillKernels : public EachTable {};

struct Refilled {
  int gain;
  std::vector<std::pair<int, int>> fill;
  bool operator==(const Refilled&) const = default;
};

/// Refills a copy, and checks that the gain is true and that every lifted piece went back.
template <class Refill>
Refilled refilled(const RandomPlanes& board, const Hole& hole, const Refill& refill) {
  const auto planes = std::make_unique<BoardPlanes>(*board.planes);
  const auto own_hole = std::make_unique<Hole>(hole);
  Refilled result{refill(*planes, *own_hole)};
  EXPECT_EQ(result.gain, board.tile_score(*planes) - board.tile_score(*board.planes));
  std::vector<int> lifted;
  std::vector<int> placed;
  for (int i = 0; i < hole.size; ++i) {
    const auto [slot, code] = own_hole->fill[i];
    result.fill.emplace_back(slot, code);
    lifted.push_back(board.planes->code[hole.slot[i]] / 4);
    placed.push_back(code / 4);
    const int home = board.slots[code / 4];
    EXPECT_EQ(planes->tile[slot],
              turn_tile(board.planes->tile[home], code - board.planes->code[home]));
    EXPECT_TRUE(!planes->shaped || shape_of(planes->tile[slot]) == planes->shape[slot]);
  }
  EXPECT_TRUE(std::ranges::is_permutation(lifted, placed));
  return result;
}

TEST_P(RefillKernels, EveryModeEqualsTheScalarTwinAtEveryHoleSize) {
  for (int trial = 0; trial < 70 * 8; ++trial) {
    const RandomPlanes board(9 + random_.below(8), 8 + random_.below(4), 2 + random_.below(20),
                             trial % 2 == 0, random_);
    const auto hole = board.hole(trial / 8, random_);
    for (const RefillMode mode : {RefillMode::greedy, RefillMode::jitter, RefillMode::in_order}) {
      const std::uint64_t noise = random_.bits();
      const auto with = [&](const Kernels& kernels) {
        return refilled(board, *hole, [&](BoardPlanes& planes, Hole& own) {
          return kernels.refill(planes, own, mode, noise);
        });
      };
      ASSERT_EQ(with(table()), with(scalar_kernels)) << "hole of " << hole->size;
    }
  }
}

int gain_by_brute_force(const RandomPlanes& board, const Hole& hole) {
  const auto planes = std::make_unique<BoardPlanes>(*board.planes);
  std::vector<int> order(hole.size);
  std::iota(order.begin(), order.end(), 0);
  int best = 0;
  do {
    for (int turns = 0; turns < 1 << (2 * hole.size); ++turns) {
      bool allowed = true;
      for (int i = 0; i < hole.size; ++i) {
        const std::uint32_t tile = planes->tile[hole.slot[i]] =
            turn_tile(board.planes->tile[hole.slot[order[i]]], turns >> (2 * i));
        allowed = allowed && (!planes->shaped || shape_of(tile) == planes->shape[hole.slot[i]]);
      }
      if (allowed) best = std::max(best, board.tile_score(*planes));
    }
  } while (std::ranges::next_permutation(order).found);
  return best - board.tile_score(*board.planes);
}

TEST_P(RefillKernels, ExactEqualsBruteForce) {
  for (int trial = 0; trial < 66; ++trial) {
    const RandomPlanes board(4, 4, 2 + random_.below(4), trial % 2 == 0, random_);
    const auto hole = board.hole(trial < 60 ? trial % 5 : 5, random_);
    ASSERT_EQ(refilled(board, *hole, table().refill_exact).gain, gain_by_brute_force(board, *hole));
  }
}

TEST_P(RefillKernels, ExactEqualsTheScalarTwinAtEveryHoleSize) {
  for (int trial = 0; trial < 6 * max_exact_cells; ++trial) {
    const RandomPlanes board(6, 6, 12, trial % 2 == 0, random_);
    const auto hole = board.hole(1 + trial / 6, random_);
    ASSERT_EQ(refilled(board, *hole, table().refill_exact),
              refilled(board, *hole, scalar_kernels.refill_exact));
  }
}

INSTANTIATE_TEST_SUITE_P(, RefillKernels, testing::ValuesIn(available_kernels()), table_name);

}  // namespace
}  // namespace e2lab::kernels
