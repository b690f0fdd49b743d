#pragma once

#include "kernels/lists.hpp"

// One step of the guided beam, as three passes without a data-dependent branch in the last two.

namespace e2lab::kernels {

static inline const BeamState& header_of(const std::uint8_t* state) {
  return *reinterpret_cast<const BeamState*>(state);
}

/// Unused places of `facing` point at a byte that is always zero, so the count needs no test.
static inline std::uint32_t faced_by(const BeamFacing& facing, const std::uint8_t* state) {
  std::uint32_t tile = facing.fixed;
  for (int i = 0; i < 2; ++i) tile |= std::uint32_t{state[facing.at[i]]} << facing.shift[i];
  for (int i = 2; i < facing.varying; ++i) {
    tile |= std::uint32_t{state[facing.at[i]]} << facing.shift[i];
  }
  return tile;
}

static int beam_list(const BeamStep& shared, const BeamCut& cut, const std::uint8_t* states,
                     int& first, int end, int room, std::uint32_t* entries) {
  const BeamStep step = shared;  // a copy, which no store to `entries` can change
  const std::int32_t one_break = cut.one_break;
  std::uint32_t* out = entries;
  int index = first;
  for (; index < end && out - entries < room; ++index) {
    const std::uint8_t* state = states + static_cast<std::size_t>(index) * step.state_bytes;
    __builtin_prefetch(state + 16 * step.state_bytes);
    __builtin_prefetch(state + 16 * step.state_bytes + 64);
    const auto append = [&](ListSpan list) {
      out = append_unused(reinterpret_cast<const std::uint32_t*>(state + step.used_at),
                          step.few_pieces, step.entries + list.first, static_cast<int>(list.count),
                          static_cast<std::uint32_t>(index) << beam_parent_shift, out);
    };
    const int a = state[step.facing.at[0]];
    const int b = state[step.facing.at[1]];
    const std::int32_t key = header_of(state).key;
    if (key < one_break) {
      append(step.by_both[a * step.colours + b]);
    } else if (key < cut.two_breaks) {
      append(step.by_first[a]);
      append(step.by_second[b]);
    } else {
      append(step.all);
    }
  }
  first = index;
  return static_cast<int>(out - entries);
}

template <class Tally>
static int beam_rate_with(const BeamStep& shared, std::int32_t cut, const std::uint8_t* states,
                          const std::uint32_t* entries, int count, BeamChild* children) {
  const BeamStep step = shared;
  const std::uint32_t first_seam = 0x80U << step.facing.shift[0];
  BeamChild* out = children;
  for (int i = 0; i < count; ++i) {
    const std::uint32_t entry = entries[i];
    const std::uint8_t* state = states + (entry >> beam_parent_shift) * step.state_bytes;
    const BeamCandidate& candidate = step.candidates[entry & code_mask];
    const auto* colours = reinterpret_cast<const std::uint8_t*>(&candidate.tile);
    const auto* tally = reinterpret_cast<const Tally*>(state + step.tally_at);
    const std::uint32_t broken =
        nonzero_bytes(candidate.tile ^ faced_by(step.facing, state)) & step.seam_mask;
    std::int32_t key =
        header_of(state).key + candidate.bonus - count_bits(broken) * step.break_cost;
    for (int side = 0; side < 4; ++side) {
      key += step.gain[side][std::ptrdiff_t{tally[colours[side]]} + candidate.repeat[side]];
    }
    const unsigned listed_twice =
        (entry >> code_bits & 1U) & static_cast<unsigned>((broken & first_seam) == 0);
    *out = {key, entry};
    out += static_cast<unsigned>(key >= cut) & ~listed_twice;
  }
  return static_cast<int>(out - children);
}

static int beam_rate(const BeamStep& step, std::int32_t cut, const std::uint8_t* states,
                     const std::uint32_t* entries, int count, BeamChild* children) {
  return step.wide_tally
             ? beam_rate_with<std::uint32_t>(step, cut, states, entries, count, children)
             : beam_rate_with<std::uint16_t>(step, cut, states, entries, count, children);
}

template <class Tally>
static void beam_grow_with(const BeamStep& shared, const std::uint8_t* states,
                           const BeamChild* children, int count, std::uint8_t* next) {
  const BeamStep step = shared;
  for (int i = 0; i < count; ++i, next += step.state_bytes) {
    const BeamChild child = children[i];
    const std::uint8_t* parent = states + (child.entry >> beam_parent_shift) * step.state_bytes;
    __builtin_prefetch(parent + 16 * step.state_bytes);
    __builtin_prefetch(parent + 16 * step.state_bytes + 64);
    const std::uint32_t code = child.entry & code_mask;
    const std::uint32_t tile = step.candidates[code].tile;
    copy_state(parent, next, step.state_bytes);

    auto* used = reinterpret_cast<std::uint32_t*>(next + step.used_at);
    if (step.next_twin != nullptr) {
      const auto twin = static_cast<std::uint32_t>(step.next_twin[code >> 2U]);
      used[twin / 32] &= ~(1U << (twin % 32));
    }
    used[code >> 7U] |= 1U << (code >> 2U & 31U);

    auto* tally = reinterpret_cast<Tally*>(next + step.tally_at);
    for (int side = 0; side < 4; ++side) {
      const std::uint8_t colour = side_of(tile, side);
      tally[colour] = static_cast<Tally>(static_cast<int>(tally[colour]) + step.tally_move[side]);
      next[step.store_at[side]] = colour;
    }
    // The sides that the next cell closes are closed now, once, and not for each of its candidates.
    std::int32_t key = child.key;
    const std::uint32_t closing = faced_by(step.next_facing, next);
    for (int side = 0; side < 4; ++side) {
      if ((step.next_seam_mask >> (8 * side) & 0x80U) != 0) {
        key += step.release[tally[side_of(closing, side)]--];
      }
    }

    auto& header = *reinterpret_cast<BeamState*>(next);
    header.key = key;
    header.trail[step.trail_index] = static_cast<std::int16_t>(code);
    header.breaks = static_cast<std::uint16_t>(
        header_of(parent).breaks +
        count_bits(nonzero_bytes(tile ^ faced_by(step.facing, parent)) & step.seam_mask));
  }
}

static void beam_grow(const BeamStep& step, const std::uint8_t* states, const BeamChild* children,
                      int count, std::uint8_t* next) {
  if (step.wide_tally) {
    beam_grow_with<std::uint32_t>(step, states, children, count, next);
  } else {
    beam_grow_with<std::uint16_t>(step, states, children, count, next);
  }
}

}  // namespace e2lab::kernels
