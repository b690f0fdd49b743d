#pragma once

#include "kernels/hole_batch.hpp"
#include "kernels/planes.hpp"

namespace e2lab::kernels {

/// Every kernel, for one instruction set. All tables give identical results.
struct Kernels {
  const char* name;

  /// The matched seams of a board that spans `blocks` blocks.
  int (*score_seams)(const BoardPlanes& board, int blocks);
  /// Recounts the conflicts of each block whose bit is set.
  void (*count_conflicts)(const BoardPlanes& board, std::uint32_t blocks, ConflictMap& map);
  /// Lists the slots that are in both sets, and may write up to four more. Returns how many.
  int (*list_slots)(const std::uint64_t* set, const std::uint64_t* among, int blocks,
                    std::int16_t* slots);

  /// Lifts the hole's pieces and puts them back cell by cell, into `board.tile` and `hole.fill`.
  /// Returns the change in score. `noise` seeds the jitter.
  int (*refill)(BoardPlanes& board, Hole& hole, RefillMode mode, std::uint64_t noise);
  /// The same with the best fill of at most `max_exact_cells` cells.
  int (*refill_exact)(BoardPlanes& board, Hole& hole);
  /// What `refill` would do with each of `lanes` holes. The scalar table has no lanes.
  void (*refill_lanes)(HoleBatch& batch);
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
  /// Lists the children of `count` states from `first` on: each state's unused entries in the
  /// list for its end colour, with its place after `first` above the code.
  int (*ring_expand)(const RingLayer& layer, std::size_t first, int count, const ListSpan* lists,
                     const std::uint32_t* entries, std::uint32_t* children);
  /// Builds those children as states `at` and on of `next`. `ends` is by code.
  void (*ring_grow)(const RingLayer& layer, std::size_t first, const std::uint32_t* children,
                    int count, const std::uint16_t* ends, const RingLayer& next, std::size_t at);

  /// Lists the candidates of states [first, end) of a chunk until `room` entries are passed.
  /// Advances `first` and returns how many it listed.
  int (*beam_list)(const BeamStep& step, const BeamCut& cut, const std::uint8_t* states, int& first,
                   int end, int room, std::uint32_t* entries);
  /// Gives each entry its key and keeps those that reach `cut`. Returns how many.
  int (*beam_rate)(const BeamStep& step, std::int32_t cut, const std::uint8_t* states,
                   const std::uint32_t* entries, int count, BeamChild* children);
  void (*beam_grow)(const BeamStep& step, const std::uint8_t* states, const BeamChild* children,
                    int count, std::uint8_t* next);
};

extern const Kernels scalar_kernels;
extern const Kernels sse4_kernels;
extern const Kernels avx2_kernels;
extern const Kernels avx512_kernels;
extern const Kernels neon_kernels;

}  // namespace e2lab::kernels
