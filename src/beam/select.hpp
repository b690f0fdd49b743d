#pragma once

#include <span>
#include <vector>

#include "kernels/planes.hpp"

namespace e2lab {

/// Keeps the `width` children with the highest keys, and of equals the earliest, in their order.
void keep_best(std::span<std::vector<kernels::BeamChild>> chunks, std::size_t width);

}  // namespace e2lab
