#pragma once

#include "kernels/lanes.hpp"
#include "kernels/perfect_step.hpp"

// One step of the search for perfect fills. A plain depth-first search spends most of its time on
// mispredicted branches; a batch of states needs none.

namespace e2lab::kernels {

/// `Bytes` is the size of a record, or 0 for any.
template <std::size_t Bytes>
static int perfect_step_as(const PerfectStep& shared, const PerfectLayer& from, int& first, int end,
                           int room, const PerfectLayer& to, std::uint64_t& placements) {
  // Copies, which no store can change.
  const PerfectStep step = shared;
  const PerfectLayer layer = from;
  const PerfectLayer next = to;
  const std::size_t bytes = Bytes != 0 ? Bytes : step.record_bytes;

  std::uint32_t* listed = next.origins;
  std::size_t state = first;
  for (; state < static_cast<std::size_t>(end) && listed < next.origins + room; ++state) {
    const ListSpan list = step.lists[layer.facing[state]];
    listed = append_unused(reinterpret_cast<const std::uint32_t*>(layer.records + state * bytes),
                           Bytes != 0 || step.few_pieces, step.entries + list.first,
                           static_cast<int>(list.count), state << code_bits, listed);
  }
  first = static_cast<int>(state);
  placements += listed - next.origins;

  std::size_t kept = 0;
  for (const std::uint32_t* child = next.origins; child < listed; ++child) {
    const std::uint32_t origin = *child;
    const std::uint8_t* parent = layer.records + (origin >> code_bits) * bytes;
    const std::uint8_t* taking = step.taking + (origin & code_mask) / 4 * bytes;
    const PerfectCandidate& candidate = step.candidates[origin & code_mask];
    // Nothing is read back from the child, whose place depends on the child before it.
    const std::size_t facing = candidate.carried + parent[step.next_far_at];
    const std::uint64_t used = *reinterpret_cast<const std::uint64_t*>(parent) +
                               *reinterpret_cast<const std::uint64_t*>(taking);
    const std::uint8_t stored = candidate.stored;
    const bool fits = (step.next_fits[facing] & (~used | step.unseen)) != 0;
    std::uint8_t* record = next.records + kept * bytes;
    add_records(parent, taking, record, bytes);
    record[step.store_at] = stored;
    next.facing[kept] = static_cast<std::uint16_t>(facing);
    next.origins[kept] = origin;
    kept += static_cast<std::size_t>(fits) & static_cast<std::size_t>((~used & step.required) == 0);
  }
  return static_cast<int>(kept);
}

static int perfect_step(const PerfectStep& step, const PerfectLayer& layer, int& first, int end,
                        int room, const PerfectLayer& next, std::uint64_t& placements) {
  return (step.record_bytes == 32 ? perfect_step_as<32> : perfect_step_as<0>)(step, layer, first,
                                                                              end, room, next,
                                                                              placements);
}

}  // namespace e2lab::kernels
