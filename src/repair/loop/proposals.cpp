#include "src/repair/loop/proposals.hpp"

#include <algorithm>
#include <numeric>

namespace e2lab {
namespace {

/// Holes up to this size never share a batch with larger ones.
constexpr int largest_small_hole = 16;
/// A batch of large holes takes as long as about this many of them alone.
constexpr int fewest_large_holes = 8;

}  // namespace

Proposals::Proposals(const Context& context, kernels::RefillMode mode)
    : kernels_(context.kernels),
      batch_{.width = context.puzzle.grid.width,
             .shaped = context.rules == Rules::legal,
             .mode = mode},
      largest_hole_(mode == kernels::RefillMode::jitter ? kernels::most_lane_jitter_hole
                                                        : kernels::most_lane_hole) {
  for (std::uint8_t lane = 0; lane < kernels::block; ++lane) {
    in_order_[lane] = &holes_[lane];
    places_in_order_[lane] = {0, lane};
  }
}

void Proposals::refill_batch(const kernels::LaneHole* const* holes, int count, int longest,
                             kernels::LaneFills& fills) {
  // A lane without a hole of its own has the first one's.
  std::array<const kernels::LaneHole*, kernels::block> padded;
  if (count < kernels_.lanes)
    std::fill(std::copy_n(holes, count, padded.begin()), padded.end(), holes[0]);
  batch_.holes = count < kernels_.lanes ? padded.data() : holes;
  batch_.longest = std::max(longest, 1);
  kernels_.refill_lanes(batch_, fills);
}

void Proposals::refill(int count, int longest) {
  const auto is_large = [](const kernels::LaneHole& hole) {
    return hole.urn.count > largest_small_hole;
  };
  if (count > kernels_.lanes || longest > largest_hole_ ||
      (longest > largest_small_hole &&
       !std::all_of(holes_.begin(), holes_.begin() + count, is_large)))
    return refill_by_size(count);
  kernels::LaneFills& fills = fills_.front();
  refill_batch(in_order_.data(), count, longest, fills);
  any_left_out_ = false;
  std::ranges::copy(fills.made, made_.begin());
  std::ranges::copy(fills.lost, lost_.begin());
  std::ranges::copy(fills.moved, moved_.begin());
  std::ranges::copy(places_in_order_, places_.begin());
}

void Proposals::refill_by_size(int count) {
  // A counting sort. `ends[size]` ends up as the number of holes of at most that size.
  std::array<int, kernels::most_lane_hole + 3> ends{};
  std::array<const kernels::LaneHole*, capacity> sorted;
  const auto size_of = [largest = largest_hole_](const kernels::LaneHole& hole) {
    return std::min<int>(hole.urn.count, largest + 1);
  };
  const std::span holes = std::span(holes_).first(count);
  for (const kernels::LaneHole& hole : holes) ++ends[size_of(hole) + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  for (const kernels::LaneHole& hole : holes) sorted[ends[size_of(hole)]++] = &hole;
  std::fill_n(lost_.begin(), count, left_out);

  // From the largest down, so that a batch that is not full is the cheapest.
  std::uint8_t batches = 0;
  int refilled = 0;
  const auto refill_range = [&](int first, int end, int fewest) {
    for (int taken = 0; end - first >= fewest; end -= taken, ++batches) {
      refilled += taken = std::min(end - first, kernels_.lanes);
      const kernels::LaneHole* const* chosen = &sorted[end - taken];
      kernels::LaneFills& fills = fills_[batches];
      refill_batch(chosen, taken, size_of(*sorted[end - 1]), fills);
      for (int lane = 0; lane < taken; ++lane) {
        const auto number = chosen[lane] - holes_.data();
        made_[number] = fills.made[lane];
        lost_[number] = fills.lost[lane];
        moved_[number] = fills.moved[lane];
        places_[number] = {batches, static_cast<std::uint8_t>(lane)};
      }
    }
  };
  refill_range(0, ends[largest_small_hole], 1);
  refill_range(ends[largest_small_hole], ends[largest_hole_], fewest_large_holes);
  any_left_out_ = refilled < count;
}

}  // namespace e2lab
