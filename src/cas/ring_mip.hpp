#pragma once

#include <vector>

#include "src/search/context.hpp"

namespace e2lab {

/// When the MIP gives up on a ring. Pivots are the same on every machine; 0 seconds is no limit.
struct MipLimit {
  std::uint64_t pivots = 0;
  double seconds = 0;
};

struct MipProof {
  int bound = 0;  ///< no fill of the ring gains more matches
  bool optimal = false;
};

/// Refills the cells of `walk` by a mixed-integer program, started from their fill on `board` and
/// never worse than it.
MipProof improve_ring_by_mip(Context& context, Board& board, const std::vector<int>& walk,
                             MipLimit limit);

}  // namespace e2lab
