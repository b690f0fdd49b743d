#pragma once

#include <cstdint>

#include "kernels/hole_batch.hpp"

namespace e2lab {

// A destroy operator hands its cells, in order, to one of these two, as `lifting.add(slot)`. With
// `movable` 0 the cell is dropped, without a branch. Operators take and return them by value, so
// that they stay in registers.

/// Lists the cells as a hole of its own.
struct HoleLifting {
  std::int16_t* end;

  void add(int slot, int movable = 1) {
    *end = static_cast<std::int16_t>(slot);
    end += movable;
  }
};

/// Copies their words to a lane of a batch.
struct LaneLifting {
  const std::uint64_t* words;  ///< by slot
  std::uint64_t* end;

  void add(int slot, int movable = 1) {
    *end = words[slot];
    end += static_cast<std::ptrdiff_t>(movable) * kernels::block;
  }
};

template <class Destroy, class Board, class Stream>
void choose_hole(Destroy& destroy, Board& board, Stream& random, kernels::Hole& hole) {
  hole.size =
      static_cast<int>(destroy.choose(board, random, HoleLifting{hole.slot}).end - hole.slot);
}

}  // namespace e2lab
