#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "kernels/planes.hpp"
#include "kernels/tile.hpp"
#include "src/util/random.hpp"

namespace e2lab::kernels {

/// A board of random tiles. With `shaped` its rim is grey; without, grey lies anywhere.
struct RandomPlanes {
  RandomPlanes(int width, int height, int colours, bool shaped, Random& random)
      : blocks((height * (width + 1) + block - 1) / block) {
    planes->stride = width + 1;
    planes->shaped = shaped;
    std::ranges::fill(planes->tile, empty_tile);
    for (int cell = 0; cell < width * height; ++cell) {
      const int x = cell % width;
      const int y = cell / width;
      const int slot = slots.emplace_back(block + cell + y);
      const bool outward[4] = {y == 0, x == width - 1, y == height - 1, x == 0};
      std::uint32_t tile = 0;
      for (int side = 0; side < 4; ++side) {
        const bool grey = shaped ? outward[side] : random.below(8) == 0;
        tile |= (grey ? 0U : 1U + random.below(colours)) << (8 * side);
      }
      planes->tile[slot] = tile;
      planes->shape[slot] = shaped ? shape_of(tile) : 0;
      planes->code[slot] = static_cast<std::int16_t>(4 * cell + random.below(4));
    }
  }

  /// Scattered cells, or a run of them in row order, which has inner seams.
  std::unique_ptr<Hole> hole(int size, Random& random) const {
    auto made = std::make_unique<Hole>();
    std::vector<std::int16_t> order = slots;
    if (random.below(2) == 0) random.shuffle(order);
    std::rotate(order.begin(), order.begin() + random.below(static_cast<int>(order.size())),
                order.end());
    order.resize(size);
    random.shuffle(order);
    made->size = size;
    std::ranges::copy(order, made->slot);
    return made;
  }

  /// The matched seams among the tiles of `board`.
  [[nodiscard]] int tile_score(const BoardPlanes& board) const {
    int total = 0;
    for (const int slot : slots) {
      for (const int side : {1, 2}) {
        const int colour = side_of(board.tile[slot], side);
        if (colour != 0 &&
            colour == side_of(board.tile[slot + (side == 1 ? 1 : board.stride)], side ^ 2))
          ++total;
      }
    }
    return total;
  }

  std::unique_ptr<BoardPlanes> planes = std::make_unique<BoardPlanes>();
  std::vector<std::int16_t> slots;
  int blocks;
};

}  // namespace e2lab::kernels
