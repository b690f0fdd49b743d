#pragma once

#include "kernels/simd.hpp"
#include "kernels/urn.hpp"

namespace e2lab::kernels {

/// One hole, with a place in each lane.
static void draw_targets(const Urn& urn, std::uint64_t noise, std::int32_t* targets) {
  using Places = xsimd::batch<std::int32_t, Arch>;
  constexpr int row = static_cast<int>(Places::size);
  alignas(block) static constexpr std::int32_t first_places[16] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                                   8, 9, 10, 11, 12, 13, 14, 15};
  const Urn own = urn;
  Places place = Places::load_aligned(first_places);
  for (int first = 0; first < own.count; first += row, place = place + Places(row)) {
    Places last(last_of_group(own, 3));
    for (int group = 2; group >= 0; --group) {
      const Places end(last_of_group(own, group));
      last = xsimd::select(place > end, last, end);
    }
    const Words counter = Words(draw_counter(noise, 0)) +
                          as<Words>(place) * Words(static_cast<std::uint32_t>(noise >> 32U));
    const auto choices = as<Words>(xsimd::max(last, place) - place + Places(1));
    (place + as<Places>(draw_below(counter, choices))).store_unaligned(targets + first);
  }
}

}  // namespace e2lab::kernels
