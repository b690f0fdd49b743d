#pragma once

#include "kernels/lanes.hpp"
#include "kernels/perfect_step.hpp"

// One step of the search for perfect fills. A plain depth-first search spends most of its time on
// mispredicted branches; a batch of states needs none.

namespace e2lab::kernels {

// `Small` promises records of 32 bytes, at most 64 pieces, and none that is required. Each loop is
// a function of its own, so that it keeps all that it needs in registers.

/// Lists the children of the states from `first` on, until `room` is passed. Returns their end.
template <bool Small>
[[gnu::noinline]] static std::uint32_t* list_perfect(const PerfectStep& step,
                                                     const PerfectLayer& layer, int& first, int end,
                                                     int room, std::uint32_t* listed) {
  const std::size_t bytes = Small ? 32 : step.record_bytes;
  const bool few_pieces = Small || step.few_pieces;
  const ListSpan* lists = step.lists;
  const std::uint32_t* entries = step.entries;
  const std::uint32_t* full = listed + room;
  const std::uint16_t* facing = layer.facing + first;
  const std::uint16_t* last = layer.facing + end;
  const std::uint8_t* record = layer.records + first * bytes;
  for (std::uint32_t parent = first << code_bits; facing < last && listed < full;
       ++facing, record += bytes, parent += 1U << code_bits) {
    const ListSpan list = lists[*facing];
    listed = append_unused(reinterpret_cast<const std::uint32_t*>(record), few_pieces,
                           entries + list.first, static_cast<int>(list.count), parent, listed);
  }
  first = static_cast<int>(facing - layer.facing);
  return listed;
}

/// Builds the listed children that may go on.
template <bool Small>
[[gnu::noinline]] static int grow_perfect(const PerfectStep& shared, const std::uint8_t* parents,
                                          const PerfectLayer& grown, const std::uint32_t* listed) {
  // Copies, which no store can change.
  const PerfectStep step = shared;
  const PerfectLayer next = grown;
  const std::size_t bytes = Small ? 32 : step.record_bytes;
  const std::ptrdiff_t far_at = step.next_far_at;
  const std::ptrdiff_t store_at = step.store_at;
  std::size_t kept = 0;
  for (const std::uint32_t* child = next.origins; child < listed; ++child) {
    const std::size_t origin = *child;
    const std::uint8_t* parent = parents + (origin >> code_bits) * bytes;
    const std::uint8_t* taking = step.taking + (origin & (code_mask - 3)) * (bytes / 4);
    const PerfectCandidate& candidate = step.candidates[origin & code_mask];
    // Nothing is read back from the child, whose place depends on the child before it.
    const std::size_t facing = std::size_t{candidate.carried} + parent[far_at];
    const std::uint64_t offered = ~(*reinterpret_cast<const std::uint64_t*>(parent) +
                                    *reinterpret_cast<const std::uint64_t*>(taking));
    const std::uint8_t stored = candidate.stored;
    std::uint64_t fitting = step.next_fits[facing] & (Small ? offered : offered | step.unseen);
    if (!Small) fitting &= -static_cast<std::uint64_t>((offered & step.required) == 0);
    std::uint8_t* record = next.records + kept * bytes;
    add_records(parent, taking, record, bytes);
    record[store_at] = stored;
    next.facing[kept] = static_cast<std::uint16_t>(facing);
    next.origins[kept] = static_cast<std::uint32_t>(origin);
    kept += fitting != 0 ? 1 : 0;
  }
  return static_cast<int>(kept);
}

static int perfect_step(const PerfectStep& step, const PerfectLayer& layer, int& first, int end,
                        int room, const PerfectLayer& next, std::uint64_t& placements) {
  const bool small = step.record_bytes == 32 && step.unseen == 0 && step.required == 0;
  const std::uint32_t* listed =
      (small ? list_perfect<true> : list_perfect<false>)(step, layer, first, end, room,
                                                         next.origins);
  placements += listed - next.origins;
  return (small ? grow_perfect<true> : grow_perfect<false>)(step, layer.records, next, listed);
}

}  // namespace e2lab::kernels
