#pragma once

#include "kernels/planes.hpp"

namespace e2lab::kernels {

inline constexpr int weight_groups = 6;
/// The tries that are made at once.
inline constexpr int weighted_tries = 16;

/// Lists of cells to draw from. A try picks a group by its share, and then a cell of it uniformly.
struct WeightedUrn {
  /// Where each group's share of 2^31 ends, less one; the last group has the rest.
  std::int32_t last_tickets[weight_groups - 1];
  /// For each group: its first place in `slots` << 16, and its count.
  std::uint32_t spans[weight_groups];
  const std::int16_t* slots;
  /// If not null, a try also has to draw a word of at most this, by place in `slots`.
  const std::uint32_t* chances;
};

}  // namespace e2lab::kernels
