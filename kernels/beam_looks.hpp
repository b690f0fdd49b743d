#pragma once

#include "kernels/beam_step.hpp"
#include "kernels/lists.hpp"

// What the guided beam's keys gain from a look at cells to come.

namespace e2lab::kernels {

/// `record` is the parent's, so the child's own piece counts as available. That seldom matters.
template <bool Tests>
[[gnu::always_inline]] static inline std::int32_t level_of(const BeamLook& look,
                                                           const std::uint8_t* record,
                                                           std::size_t first) {
  const std::size_t pair = first * look.colours + record[look.at[1]];
  const std::int32_t level = look.levels[pair];
  if constexpr (!Tests) return level;
  return level &
         -static_cast<std::int32_t>(share_a_piece(record, look.pieces + pair * piece_set_bytes));
}

/// `Next` notes each level in its child.
template <bool Tests, bool Next>
static void add_look(const BeamStep& shared, const BeamLook look, const BeamLayer& layer,
                     std::uint32_t* children, int count, std::int32_t* keys) {
  // Copies, which no store to `children` can change.
  const std::size_t bytes = shared.record_bytes;
  const std::int32_t level_key = shared.level_key;
  const BeamCandidate* candidates = shared.candidates;
  const std::uint8_t* records = layer.records;
  for (std::ptrdiff_t i = 0; i < count; ++i) {
    const std::uint8_t* record = records + (children[i] >> child_parent_shift) * bytes;
    const std::int32_t level =
        level_of<Tests>(look, record,
                        look.slot >= 0 ? candidates[code_of_child(children[i])].colour[look.slot]
                                       : record[look.at[0]]);
    if constexpr (Next) children[i] |= level;
    keys[i] += level * level_key;
  }
}

/// Nearly every step has such a look at the next cell, so its children get it while they are rated.
static inline bool looks_as_usual(const BeamStep& step) {
  return step.next_look.pieces != nullptr && step.next_look.slot == 0 && !step.wide_tally;
}

static void add_other_looks(const BeamStep& step, const BeamLayer& layer, std::uint32_t* children,
                            int count, std::int32_t* keys) {
  for (int i = 0; i < step.begun; ++i) {
    (step.few_pieces ? add_look<true, false> : add_look<false, false>)(step, step.begun_looks[i],
                                                                       layer, children, count,
                                                                       keys);
  }
  if (step.next_look.levels == nullptr || looks_as_usual(step)) return;
  (step.few_pieces ? add_look<true, true> : add_look<false, true>)(step, step.next_look, layer,
                                                                   children, count, keys);
}

/// A look's end takes back what it added, so a state must remember if it found no piece.
static void mark_empty_looks(const BeamStep& step, const BeamLayer& layer,
                             const std::uint32_t* children, int count, const BeamLayer& grown) {
  for (int begun = 0; begun < step.begun; ++begun) {
    const BeamLook look = step.begun_looks[begun];
    for (int i = 0; i < count && look.pieces != nullptr; ++i) {
      const std::uint8_t* parent =
          layer.records + (children[i] >> child_parent_shift) * step.record_bytes;
      std::uint8_t& first = grown.records[i * step.record_bytes + look.at[0]];
      first |= level_of<true>(look, parent, first) == 0 ? empty_look_mark : 0;
    }
  }
}

static void end_look(const BeamStep& step, const BeamLayer& grown, int count) {
  const BeamLook look = step.ended_look;
  for (int i = 0; i < count && look.levels != nullptr; ++i) {
    std::uint8_t* record = grown.records + i * step.record_bytes;
    std::uint8_t& first = record[look.at[0]];
    const std::int32_t level_key = first < empty_look_mark ? step.level_key : 0;
    first &= first_colour;
    const std::int32_t added = level_key * level_of<false>(look, record, first);
    for (std::int32_t* keys : grown.keys) keys[i] -= added;
  }
}

}  // namespace e2lab::kernels
