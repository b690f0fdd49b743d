#pragma once

#include "kernels/beam_looks.hpp"
#include "kernels/lists.hpp"

// One step of the guided beam: list candidates, rate them, keep the good ones and build them.

namespace e2lab::kernels {

static inline std::uint32_t* plain_append_available(const BeamStep& step, const BeamPass& pass,
                                                    const std::uint32_t* available, ListSpan list,
                                                    std::uint32_t facing, std::uint32_t parent,
                                                    std::uint32_t* out) {
  const std::uint32_t codes = step.few_pieces ? 1023 : code_mask;
  for (std::uint32_t i = 0; i < list.count; ++i) {
    const std::uint32_t code = pass.entries[list.first + i] >> child_code_shift & codes;
    std::uint32_t wanted = available[code >> 7U] >> (code >> 2U & 31U) & 1U;
    const std::uint8_t* colour = step.candidates[code].colour;
    if ((pass.unlike & first_colour) != 0) wanted &= colour[3] != (facing & first_colour) ? 1 : 0;
    if ((pass.unlike & second_colour) != 0) wanted &= colour[2] != facing >> colour_bits ? 1 : 0;
    *out = parent | code << child_code_shift;
    out += wanted;
  }
  return out;
}

template <bool Plain, std::uint32_t Unlike>
static int beam_list_as(const BeamStep& step, const BeamPass& shared, const BeamLayer& layer,
                        const std::uint32_t*& parents, const std::uint32_t* end, int room,
                        std::uint32_t* children) {
  // Copies, which no store to `children` can change.
  const BeamPass pass = shared;
  const std::size_t bytes = step.record_bytes;
  const std::uint8_t* records = layer.records;
  const std::uint16_t* facings = layer.facing;
  std::uint32_t* out = children;
  const std::uint32_t* parent = parents;
  for (const std::uint32_t* full = children + room; parent < end && out < full; ++parent) {
    const std::size_t place = *parent >> child_parent_shift;
    const auto* available = reinterpret_cast<const std::uint32_t*>(records + place * bytes);
    const std::uint32_t facing = facings[place];
    const ListSpan list = pass.lists[facing & pass.chosen_by];
    if constexpr (Plain) {
      out = plain_append_available(step, pass, available, list, facing, *parent, out);
    } else {
      out = append_available<Unlike>(available, pass.entries + list.first, list.count, facing,
                                     *parent, out);
    }
  }
  parents = parent;
  return static_cast<int>(out - children);
}

static int beam_list(const BeamStep& step, const BeamPass& pass, const BeamLayer& layer,
                     const std::uint32_t*& parents, const std::uint32_t* end, int room,
                     std::uint32_t* children) {
  auto* list = beam_list_as<true, 0>;
  if constexpr (filters_in_lanes) {
    constexpr std::uint32_t both = first_colour | second_colour;
    if (step.few_pieces) {
      list = beam_list_as<false, 0>;
      if (pass.unlike == first_colour) list = beam_list_as<false, first_colour>;
      if (pass.unlike == second_colour) list = beam_list_as<false, second_colour>;
      if (pass.unlike == both) list = beam_list_as<false, both>;
    }
  }
  return list(step, pass, layer, parents, end, room, children);
}

/// `First` and `Second`: whether slots 3 and 2 have yet to be looked up. `Looks`: whether the
/// step has the usual look at the next cell.
template <class Tally, bool Looks, bool First, bool Second>
static void beam_rate_as(const BeamStep& step, const BeamPass& pass, const BeamLayer& layer,
                         std::uint32_t* children, int count, std::int32_t* keys) {
  const std::size_t bytes = step.record_bytes;
  const std::uint8_t* records = layer.records;
  // Only records of few pieces are tested, and their tallies follow the one set.
  const std::size_t tally_at = Looks ? piece_set_bytes : step.tally_at;
  const BeamLook look = step.next_look;
  const std::int32_t level_key = step.level_key;
  const std::int32_t* parent_keys = layer.keys[pass.matched];
  const BeamCandidate* candidates = step.candidates;
  const std::int32_t* noise = step.noise;
  const std::int32_t* gain[4] = {step.gain[0], step.gain[1], step.gain[2], step.gain[3]};
  const std::int32_t cost = pass.breaks * step.break_cost;
#pragma GCC unroll 2
  for (std::ptrdiff_t i = 0; i < count; ++i) {
    const std::size_t parent = children[i] >> child_parent_shift;
    const std::size_t code = code_of_child(children[i]);
    const BeamCandidate& candidate = candidates[code];
    const std::uint8_t* record = records + parent * bytes;
    const auto* tally = reinterpret_cast<const Tally*>(record + tally_at);
    const auto gain_of = [&](int slot, std::ptrdiff_t moved) {
      return gain[slot][tally[candidate.colour[slot]] + moved];
    };
    std::int32_t key = parent_keys[parent] + noise[code] - cost + gain_of(0, candidate.moved[0]) +
                       gain_of(1, candidate.moved[1]);
    if constexpr (Second) key += gain_of(2, candidate.moved[2]);
    if constexpr (First) key += gain_of(3, Second ? 0 : candidate.moved_by_second);
    if constexpr (Looks) {
      const std::int32_t level = level_of<true>(look, record, candidate.colour[0]);
      children[i] |= level;
      key += level * level_key;
    }
    keys[i] = key;
  }
}

template <class Tally, bool Looks>
static auto* beam_rater(const BeamStep& step, const BeamPass& pass) {
  const bool second = (pass.matched & 2) == 0 && !step.outward_second;
  if ((pass.matched & 1) == 0)
    return second ? beam_rate_as<Tally, Looks, true, true>
                  : beam_rate_as<Tally, Looks, true, false>;
  return second ? beam_rate_as<Tally, Looks, false, true>
                : beam_rate_as<Tally, Looks, false, false>;
}

static void beam_rate(const BeamStep& step, const BeamPass& pass, const BeamLayer& layer,
                      std::uint32_t* children, int count, std::int32_t* keys) {
  auto* rate = looks_as_usual(step) ? beam_rater<std::uint16_t, true>(step, pass)
                                    : beam_rater<std::uint16_t, false>(step, pass);
  if (step.wide_tally) rate = beam_rater<std::uint32_t, false>(step, pass);
  rate(step, pass, layer, children, count, keys);
  for (int seam = 0; seam < step.unlisted; ++seam) {
    for (int i = 0; i < count; ++i) {
      const std::uint8_t* record =
          layer.records + (children[i] >> child_parent_shift) * step.record_bytes;
      const BeamCandidate& candidate = step.candidates[code_of_child(children[i])];
      if (record[step.unlisted_at[seam]] != candidate.colour[step.unlisted_slot[seam]])
        keys[i] -= step.break_cost;
    }
  }
  add_other_looks(step, layer, children, count, keys);
}

/// `Bytes` is the size of a record, or 0 for any. `Usual` promises two open sides, of which one is
/// carried, and a next cell with no seams but two listed ones.
template <class Tally, std::size_t Bytes, bool Usual>
static void beam_grow_as(const BeamStep& shared, const BeamLayer& layer,
                         const std::uint32_t* children, const std::int32_t* keys, int count,
                         const BeamLayer& grown) {
  const BeamStep step = shared;
  const std::size_t bytes = Bytes != 0 ? Bytes : step.record_bytes;
  const std::ptrdiff_t tally_at = Bytes != 0 ? 32 : step.tally_at;
  const bool carries = Usual || step.carried >= 0;
  // Below, `near` is the carried seam, if there is one, and `far` is the other listed one.
  const int near = step.carried == 1 ? 1 : 0;
  const std::uint32_t near_scale = 1U << (colour_bits * near);
  const std::uint32_t far_scale = 1U << (colour_bits * (1 - near));
  const std::ptrdiff_t far_at = step.next_at[1 - near];
  const BeamLayer next{{grown.keys[0], grown.keys[1 + near], grown.keys[2 - near], grown.keys[3]},
                       grown.facing};
  const std::uint8_t* parents = layer.records;
  std::uint8_t* record = grown.records;

  for (std::ptrdiff_t i = 0; i < count; ++i, record += bytes) {
    const std::uint8_t* parent = parents + (children[i] >> child_parent_shift) * bytes;
    const std::size_t code = code_of_child(children[i]);
    const std::uint8_t* colour = step.candidates[code].colour;
    add_records(parent, step.taking + code / 4 * bytes, record, bytes);
    auto* tally = reinterpret_cast<Tally*>(record + tally_at);
    for (int slot = carries ? 1 : 0; slot < (Usual ? 2 : step.opens); ++slot) {
      const std::uint8_t opened = colour[slot];
      record[step.store_at[slot]] = opened;
      ++tally[opened];
    }

    // The sides that the next cell closes are closed now, once, and not for each of its candidates.
    // A listed seam that does not exist has grey, whose tally and gains are always 0.
    const std::size_t near_colour = carries ? colour[0] : record[step.next_at[0]];
    const std::size_t far_colour = (Usual ? parent : record)[far_at];
    std::int32_t key =
        keys[i] - static_cast<std::int32_t>(children[i] & child_level_mask) * step.level_key;
    if (carries) {
      key += step.release[tally[near_colour] + std::size_t{1}];
    } else if (step.next_varying > 0) {
      key += step.release[tally[near_colour]--];
    }
    if constexpr (!Usual) {
      for (int seam = 2; seam < step.next_varying; ++seam)
        key += step.release[tally[record[step.next_at[seam]]]--];
      for (int seam = 0; seam < step.next_fixed; ++seam)
        key += step.release[tally[step.next_colour[seam]]--];
    }
    std::ptrdiff_t far_tally = tally[far_colour];
    if (Usual || step.next_varying > 1) {
      key += step.release[far_tally];
      tally[far_colour] = static_cast<Tally>(--far_tally);
    }

    const std::int32_t with_near = key + step.closes[tally[near_colour]];
    const std::ptrdiff_t moved = step.row & -static_cast<int>(near_colour == far_colour);
    next.keys[0][i] = key;
    next.keys[1][i] = with_near;
    next.keys[2][i] = key + step.closes[far_tally];
    next.keys[3][i] = with_near + step.closes[far_tally - moved];
    next.facing[i] = static_cast<std::uint16_t>(near_colour * near_scale + far_colour * far_scale);
  }
}

template <std::size_t Bytes>
static auto* beam_grower(const BeamStep& step) {
  const bool usual =
      step.opens == 2 && step.carried >= 0 && step.next_varying == 2 && step.next_fixed == 0;
  return usual ? beam_grow_as<std::uint16_t, Bytes, true>
               : beam_grow_as<std::uint16_t, Bytes, false>;
}

static void beam_grow(const BeamStep& step, const BeamLayer& layer, const std::uint32_t* children,
                      const std::int32_t* keys, int count, const BeamLayer& grown) {
  auto* grow = beam_grower<0>(step);
  if (step.few_pieces && step.record_bytes == 96) grow = beam_grower<96>(step);
  if (step.few_pieces && step.record_bytes == 128) grow = beam_grower<128>(step);
  if (step.wide_tally) grow = beam_grow_as<std::uint32_t, 0, false>;
  grow(step, layer, children, keys, count, grown);
  mark_empty_looks(step, layer, children, count, grown);
  end_look(step, grown, count);
}

}  // namespace e2lab::kernels
