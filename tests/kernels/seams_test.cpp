#include <algorithm>

#include "tests/kernels/each_table.hpp"
#include "tests/kernels/random_planes.hpp"

namespace e2lab::kernels {
namespace {

class SeamKernels : public EachTable {};

TEST(Conflicts, AreThoseOfTheTilesAtEverySize) {
  Random random(1);
  for (int width = 2; width <= 32; ++width) {
    for (int height = 2; height <= 32; ++height) {
      const RandomPlanes board(width, height, width % 2 == 0 ? 3 : 63, height % 2 == 0, random);
      const auto tiles_at = [&](int slot) {
        const std::uint32_t* tile = board.planes->tile + slot;
        return std::pair(*tile, facing_tile(tile, width + 1) & ~empty_tile);
      };
      Conflicts conflicts{};
      // Each cell gets a tile of no use first, so that conflicts go as well as come.
      std::vector<std::uint32_t> shown(board_slots);
      for (const bool last : {false, true}) {
        for (const int slot : board.slots) {
          const std::uint32_t tile = last ? tiles_at(slot).first : 0x01020001;
          recount(conflicts.count + slot, width + 1, std::exchange(shown[slot], tile), tile,
                  facing_tile(&shown[slot], width + 1));
        }
      }
      for (const int slot : board.slots) {
        int expected = 0;
        for (int side = 0; side < 4; ++side) {
          const int own = side_of(tiles_at(slot).first, side);
          const int other = side_of(tiles_at(slot).second, side);
          if (own != 0 && other != 0 && own != other) ++expected;
        }
        ASSERT_EQ(conflicts.count[slot], expected) << width << 'x' << height;
      }
    }
  }
}

struct Candidates {
  static constexpr int room = 3 * block;
  explicit Candidates(int count) : planes{{sides[0], sides[1], sides[2], sides[3]}, shapes, count} {
    std::fill(shapes + count, shapes + room, retired_shape);
  }
  alignas(block) std::uint8_t sides[4][room] = {};
  alignas(block) std::uint8_t shapes[room] = {};
  CandidatePlanes planes;
};

TEST_P(SeamKernels, RatingsEqualTheScalarTwinAtEveryTailLength) {
  for (int count = 0; count <= Candidates::room; ++count) {
    Candidates candidates(count);
    for (int lane = 0; lane < count; ++lane) {
      for (auto& side : candidates.sides) side[lane] = 1 + random_.below(3);
      candidates.shapes[lane] = random_.below(2);
    }
    std::array<std::uint8_t, Candidates::room> fast{};
    std::array<std::uint8_t, Candidates::room> slow{};
    ASSERT_EQ(table().rate_candidates(candidates.planes, 0x01020301, 1, fast.data()),
              scalar_kernels.rate_candidates(candidates.planes, 0x01020301, 1, slow.data()));
    ASSERT_EQ(fast, slow) << count;
  }
}

TEST_P(SeamKernels, TheHighestRatingIsFoundInEveryLane) {
  for (int lane = 0; lane < Candidates::room; ++lane) {
    Candidates candidates(Candidates::room);
    for (auto& side : candidates.sides) side[lane] = 7;
    std::array<std::uint8_t, Candidates::room> ratings{};
    ASSERT_EQ(table().rate_candidates(candidates.planes, 0x07070707, 0, ratings.data()), 5) << lane;
  }
}

INSTANTIATE_TEST_SUITE_P(, SeamKernels, testing::ValuesIn(available_kernels()), table_name);

}  // namespace
}  // namespace e2lab::kernels
