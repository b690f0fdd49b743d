#pragma once

#include "kernels/beam_step.hpp"
#include "kernels/hole_batch.hpp"
#include "kernels/perfect_step.hpp"
#include "kernels/planes.hpp"
#include "kernels/ring_step.hpp"
#include "kernels/roulette_data.hpp"
#include "kernels/urn.hpp"

namespace e2lab::kernels {

/// Every kernel, for one instruction set. All tables give identical results.
struct Kernels {
  const char* name;

  /// Lists the slots `among` a set at which `plane` holds `value`, and may write up to eight more.
  /// Returns how many.
  int (*list_slots)(const std::uint8_t* plane, int value, const std::uint64_t* among, int blocks,
                    std::int16_t* slots);
  /// Likewise lists those at which two planes differ.
  int (*list_differences)(const std::uint8_t* one, const std::uint8_t* other,
                          const std::uint64_t* among, int blocks, std::int16_t* slots);
  /// Lists the `movable` slots by their conflicts, most first, until there are `wanted`. The
  /// `frozen` ones, unless that is null, count toward those but are not listed.
  void (*rank_cells)(const std::uint8_t* conflicts, const std::uint64_t* movable,
                     const std::uint64_t* frozen, int blocks, int wanted, std::int16_t* slots,
                     Ranking& ranking);
  /// For each place of a hole, the place in the urn's list with which the shuffle of Fisher and
  /// Yates swaps it. It may write up to 15 more.
  void (*draw_targets)(const Urn& urn, std::uint64_t noise, std::int32_t* targets);
  /// Brings `inputs` up to date with a board. All that differs from the last call is one change.
  void (*key_cells)(const std::int16_t* codes, const std::uint8_t* conflicts, int blocks,
                    CellInputs& inputs);
  /// Spins until it has `wanted` distinct slots, or until too many spins have failed. Returns how
  /// many it has, and may write up to `list_slack` more. Some slot must have a weight.
  int (*spin_roulette)(const Roulette& roulette, std::uint64_t noise, int wanted,
                       std::int16_t* drawn);

  /// Lifts the hole's pieces and puts them back cell by cell, into `board.tile` and `hole.fill`.
  /// Returns the change in score. `noise` seeds the jitter.
  int (*refill)(BoardPlanes& board, Hole& hole, RefillMode mode, std::uint64_t noise);
  /// The same with the best fill of at most `max_exact_cells` cells.
  int (*refill_exact)(BoardPlanes& board, Hole& hole);
  /// Draws `lanes` holes, and refills each as `refill` would. The scalar table has no lanes.
  void (*refill_lanes)(const HoleBatch& batch, LaneFills& fills);
  int lanes;

  /// Writes 1 + the sides that equal `facing` for each candidate of that shape, else 0.
  /// Returns the highest value written.
  int (*rate_candidates)(const CandidatePlanes& candidates, std::uint32_t facing, int shape,
                         std::uint8_t* ratings);
  /// Lists, in order, the lanes that hold `value`, or those that do not. Returns how many.
  int (*list_lanes)(const std::uint8_t* plane, int count, int value, bool equal,
                    std::uint32_t* lanes);
  /// Copies the entries whose piece is not in `used`. Returns how many.
  int (*list_unused)(const std::uint32_t* used, bool few_pieces, const std::uint32_t* entries,
                     int count, std::uint32_t* out);

  /// Lists the codes whose rating, plus one if `side` shows `colour`, is `wanted`.
  int (*ring_list)(const std::uint8_t* ratings, const std::uint8_t* side,
                   const std::uint32_t* codes, int count, int colour, int wanted,
                   std::uint32_t* out);
  /// Lists the children of the first `count` states: each one's available entries in the list for
  /// its colour.
  int (*ring_expand)(const RingLayer& layer, int count, const RingLists& lists,
                     std::uint32_t* children);
  /// Makes the children's sets of available pieces.
  void (*ring_grow)(const RingLayer& layer, const std::uint32_t* children, int count,
                    std::uint32_t* grown);

  /// Keys and `least` must lie within 2^30 of zero.
  int (*count_at_least)(const std::int32_t* keys, int count, std::int32_t least);
  /// Copies the keys that reach `least`, and their values, in order; also in place. Returns how
  /// many. It may write as far as if all did.
  int (*keep_at_least)(const std::int32_t* keys, const std::uint32_t* values, int count,
                       std::int32_t least, std::int32_t* kept_keys, std::uint32_t* kept_values);

  /// Lists the children of `parents`, which are places << `child_parent_shift`, until `room` is
  /// passed. Advances `parents`, and returns how many it listed.
  int (*beam_list)(const BeamStep& step, const BeamPass& pass, const BeamLayer& layer,
                   const std::uint32_t*& parents, const std::uint32_t* end, int room,
                   std::uint32_t* children);
  void (*beam_rate)(const BeamStep& step, const BeamPass& pass, const BeamLayer& layer,
                    const std::uint32_t* children, int count, std::int32_t* keys);
  void (*beam_grow)(const BeamStep& step, const BeamLayer& layer, const std::uint32_t* children,
                    const std::int32_t* keys, int count, const BeamLayer& grown);
  /// The beam's evaluation: what each state's chain adds to its key. It also leaves the messages
  /// for the next cell in the records.
  void (*beam_chain)(const Chain& chain, const RecordLayout& layout, std::uint8_t* records,
                     int count, std::int32_t* worths);
  /// Adds those to the states' keys, and notes them in the records.
  void (*beam_add_worths)(const RecordLayout& layout, const std::int32_t* worths, int count,
                          const BeamLayer& layer);

  /// Places every piece that fits on the states from `first` to `end`, until `room` is passed.
  /// Advances `first`, counts the placements, and returns how many states it left in `next`.
  int (*perfect_step)(const PerfectStep& step, const PerfectLayer& layer, int& first, int end,
                      int room, const PerfectLayer& next, std::uint64_t& placements);
};

extern const Kernels scalar_kernels;
extern const Kernels sse4_kernels;
extern const Kernels avx2_kernels;
extern const Kernels avx512_kernels;
extern const Kernels neon_kernels;

}  // namespace e2lab::kernels
