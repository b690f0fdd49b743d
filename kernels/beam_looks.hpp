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
  for (int i = 0; i < step.begun; ++i)
    add_look<false, false>(step, step.begun_looks[i], layer, children, count, keys);
  const BeamLook& next = step.next_look;
  if (next.levels == nullptr || looks_as_usual(step)) return;
  (next.pieces != nullptr ? add_look<true, true> : add_look<false, true>)(step, next, layer,
                                                                          children, count, keys);
}

static void end_look(const BeamStep& step, const BeamLayer& grown, int count) {
  const BeamLook look = step.ended_look;
  for (int i = 0; i < count && look.levels != nullptr; ++i) {
    const std::uint8_t* record = grown.records + i * step.record_bytes;
    const int level = level_of<false>(look, record, record[look.at[0]]);
    for (std::int32_t* keys : grown.keys) keys[i] -= level * step.level_key;
  }
}

}  // namespace e2lab::kernels
