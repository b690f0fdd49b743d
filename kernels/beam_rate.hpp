#pragma once

#include "kernels/beam_step.hpp"

// The second part of the guided beam's step: give each child a key, before it is built.

namespace e2lab::kernels {

/// What the parent's message of that number adds to the key of a child with these colours.
static inline std::int32_t message_key(const BeamStep& step, const std::uint8_t* parent,
                                       const std::uint8_t* colour, std::ptrdiff_t message) {
  const std::uint8_t* bytes = parent + step.layout.messages_at + message * step.layout.classes;
  return step.message_key[bytes[colour[step.message_slot[message]] & (step.layout.classes - 1)]];
}

/// `First` and `Second`: whether slots 3 and 2 have yet to be looked up. `Messages` is their
/// number, or -1 for any.
template <class Tally, int Messages, bool First, bool Second>
static void beam_rate_as(const BeamStep& shared, const BeamPass& pass, const BeamLayer& layer,
                         const std::uint32_t* children, int count, std::int32_t* keys) {
  const BeamStep step = shared;
  const std::size_t bytes = step.layout.bytes;
  const std::uint8_t* records = layer.records;
  const std::size_t tally_at = step.layout.tally_at;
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
    for (int message = 0; message < (Messages < 0 ? step.messages : Messages); ++message)
      key += message_key(step, record, candidate.colour, message);
    keys[i] = key;
  }
}

template <class Tally, int Messages>
static auto* beam_rater(const BeamStep& step, const BeamPass& pass) {
  const bool second = (pass.matched & 2) == 0 && !step.outward_second;
  if ((pass.matched & 1) == 0)
    return second ? beam_rate_as<Tally, Messages, true, true>
                  : beam_rate_as<Tally, Messages, true, false>;
  return second ? beam_rate_as<Tally, Messages, false, true>
                : beam_rate_as<Tally, Messages, false, false>;
}

static void beam_rate(const BeamStep& step, const BeamPass& pass, const BeamLayer& layer,
                      const std::uint32_t* children, int count, std::int32_t* keys) {
  auto* rate = step.messages == 1 ? beam_rater<std::uint16_t, 1>(step, pass)
                                  : beam_rater<std::uint16_t, -1>(step, pass);
  if (step.layout.wide_tally) rate = beam_rater<std::uint32_t, -1>(step, pass);
  rate(step, pass, layer, children, count, keys);
  for (int seam = 0; seam < step.unlisted; ++seam) {
    for (int i = 0; i < count; ++i) {
      const std::uint8_t* record =
          layer.records + (children[i] >> child_parent_shift) * step.layout.bytes;
      const BeamCandidate& candidate = step.candidates[code_of_child(children[i])];
      if (record[step.unlisted_at[seam]] != candidate.colour[step.unlisted_slot[seam]])
        keys[i] -= step.break_cost;
    }
  }
}

}  // namespace e2lab::kernels
