#pragma once

#include "src/beam/children.hpp"

namespace e2lab {

/// The `rank`th highest key, counted from 1. There must be that many children. The search begins at
/// `near`.
std::int32_t key_at_rank(const kernels::Kernels& kernels, std::span<const Children> chunks,
                         std::size_t rank, std::int32_t near);

/// Keeps the `width` children with the highest keys, and of equals the earliest, in their order.
/// Returns the lowest key that it could keep: `near`, if there are not more than `width`.
std::int32_t keep_best(const kernels::Kernels& kernels, std::span<Children> chunks,
                       std::size_t width, std::int32_t near);

}  // namespace e2lab
