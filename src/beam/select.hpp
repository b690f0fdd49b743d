#pragma once

#include <span>
#include <vector>

#include "kernels/planes.hpp"

namespace e2lab {

struct RankedKey {
  std::int32_t key;
  std::size_t above;  ///< how many keys are higher
};

/// The `rank`th highest key, counted from 1. There must be that many children.
RankedKey key_at_rank(std::span<std::vector<kernels::BeamChild>> chunks, std::size_t rank);

/// Keeps the `width` children with the highest keys, and of equals the earliest, in their order.
void keep_best(std::span<std::vector<kernels::BeamChild>> chunks, std::size_t width);

}  // namespace e2lab
