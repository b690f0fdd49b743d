#pragma once

#include "kernels/beam_rate.hpp"
#include "kernels/lanes.hpp"

// The last part of the guided beam's step: build the children that are kept.

namespace e2lab::kernels {

/// `Known` promises a record with the sizes of the official puzzle's. `Usual` promises two open
/// sides, of which one is carried, and a next cell with no seams but two listed ones.
template <class Tally, bool Known, bool Usual>
static void beam_grow_as(const BeamStep& shared, const BeamLayer& layer,
                         const std::uint32_t* children, const std::int32_t* keys, int count,
                         const BeamLayer& grown) {
  const BeamStep step = shared;
  const std::size_t bytes = step.layout.bytes;
  const std::size_t counted = Known ? 96 : step.layout.counted_bytes;
  const std::size_t inherited = Known ? 128 : step.layout.inherited_bytes;
  const std::ptrdiff_t tally_at = Known ? 32 : step.layout.tally_at;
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
    add_records(parent, step.taking + code / 4 * counted, record, counted);
    for (std::size_t at = counted; at < inherited; at += 32)
      __builtin_memcpy(record + at, parent + at, 32);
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
        keys[i] - *reinterpret_cast<const std::int32_t*>(parent + step.layout.worth_at);
    for (int message = 0; message < step.messages; ++message)
      key -= message_key(step, parent, colour, message);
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
    const std::ptrdiff_t moved =
        (1 << step.layout.open_bits) & -static_cast<int>(near_colour == far_colour);
    next.keys[0][i] = key;
    next.keys[1][i] = with_near;
    next.keys[2][i] = key + step.closes[far_tally];
    next.keys[3][i] = with_near + step.closes[far_tally - moved];
    next.facing[i] = static_cast<std::uint16_t>(near_colour * near_scale + far_colour * far_scale);
  }
}

template <bool Known>
static auto* beam_grower(const BeamStep& step) {
  const bool usual =
      step.opens == 2 && step.carried >= 0 && step.next_varying == 2 && step.next_fixed == 0;
  return usual ? beam_grow_as<std::uint16_t, Known, true>
               : beam_grow_as<std::uint16_t, Known, false>;
}

static void beam_grow(const BeamStep& step, const BeamLayer& layer, const std::uint32_t* children,
                      const std::int32_t* keys, int count, const BeamLayer& grown) {
  const RecordLayout& layout = step.layout;
  const bool known = layout.tally_at == 32 && layout.counted_bytes == 96 && layout.bytes >= 128 &&
                     layout.inherited_bytes <= 128;
  auto* grow = known ? beam_grower<true>(step) : beam_grower<false>(step);
  if (step.layout.wide_tally) grow = beam_grow_as<std::uint32_t, false, false>;
  grow(step, layer, children, keys, count, grown);
}

static void beam_add_worths(const RecordLayout& layout, const std::int32_t* worths, int count,
                            const BeamLayer& layer) {
  for (std::int32_t* keys : layer.keys) {
    for (int i = 0; i < count; ++i) keys[i] += worths[i];
  }
  const std::size_t bytes = layout.bytes;
  std::uint8_t* worth = layer.records + layout.worth_at;
  for (int i = 0; i < count; ++i, worth += bytes)
    *reinterpret_cast<std::int32_t*>(worth) = worths[i];
}

}  // namespace e2lab::kernels
