#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/planes.hpp"

namespace e2lab::kernels {

// What the guided beam's kernels read and write.
//
// A cell's first two seams whose colours differ from state to state are its listed seams: its
// candidates are listed by those colours.

/// Some states of one depth. What every state is asked is in planes. What only its candidates look
/// up is in a record, so that one state's look-ups share two cache lines:
///
///   a bit for each available piece | a tally for each colour | colours that face cells to come
///
/// A tally is the colour's unused sides * `row` + its open sides.
struct BeamLayer {
  /// `keys[0]` is the key. Bit n of the index adds what matching listed seam n gains.
  std::int32_t* keys[4];
  /// The colour of the first listed seam, plus that of the second << `colour_bits`.
  std::uint16_t* facing;
  std::uint8_t* records;
};

inline constexpr int colour_bits = 6;
inline constexpr std::uint32_t first_colour = (1U << colour_bits) - 1;
inline constexpr std::uint32_t second_colour = first_colour << colour_bits;

/// A child is its parent's place << 16, plus its code << 4. Once it is rated, it also has the level
/// of its look at the next cell.
inline constexpr int child_parent_shift = 16;
inline constexpr int child_code_shift = 4;
inline constexpr std::uint32_t child_level_mask = (1U << child_code_shift) - 1;

static inline std::uint32_t code_of_child(std::uint32_t child) {
  return static_cast<std::uint16_t>(child) >> child_code_shift;
}

/// An entry of a list has the code where a child has it. With at most 256 pieces it also has what
/// the vector filter needs:
///
///   bits 31-26: the shift that takes the piece's bit to the top of its word; 32 for padding
///   bits 25-14: its own colours on the listed seams      bits 2-0: the word that has its bit
inline constexpr int entry_bit_shift = 26;
inline constexpr int entry_colours_shift = 14;
inline constexpr std::uint32_t padding_entry = 32U << entry_bit_shift;

/// A placement's sides, in slots: 3 and 2 are the first and second listed seam, if there are such.
struct BeamCandidate {
  std::uint8_t colour[4];
  /// A piece may show one colour on several sides, and each moves that colour's tally. So a slot
  /// looks up its gain at the state's tally plus what the higher slots have moved.
  std::int16_t moved[3];
  /// The same for slot 3, where slot 2 comes before it.
  std::int16_t moved_by_second;
  std::uint32_t padding;
};

/// The candidates of a cell that match the same listed seams, and break as many other known ones.
struct BeamPass {
  int matched;  ///< a bit for each listed seam that they match
  int breaks;
  /// As parts of `facing`: the colours that choose a list, and those that an entry must not have.
  std::uint32_t chosen_by;
  std::uint32_t unlike;
  const ListSpan* lists;
  const std::uint32_t* entries;  ///< each list is padded to a multiple of `list_slack`
};

inline constexpr std::size_t piece_set_bytes = 32;
/// While a look lasts, the record's byte for its first colour has this bit if it found no piece.
inline constexpr std::uint8_t empty_look_mark = 1U << colour_bits;

/// A look at a cell to come, by two colours that face it; see src/beam/fit_table.hpp.
struct BeamLook {
  const std::uint8_t* levels;  ///< null for no look
  /// With few pieces, a pair has level 0 unless one of its pieces is available.
  const std::uint8_t* pieces;
  std::size_t colours;  ///< with grey
  int slot;   ///< of the placement, which has the first colour; or -1 if the record has it
  int at[2];  ///< where a record has the colours
};

struct BeamStep {
  std::size_t record_bytes;  ///< a multiple of 32
  int tally_at;
  int row;
  bool wide_tally;  ///< 32 bits each and not 16
  bool few_pieces;  ///< at most 256
  std::int32_t break_cost;
  /// The key's change, by tally, when a side leaves the pool to face a placed piece, and when an
  /// open side gets a neighbour.
  const std::int32_t* closes;
  const std::int32_t* release;
  const std::uint8_t* taking;  ///< by piece: what placing it adds to a record, in 64-bit words

  const BeamCandidate* candidates;  ///< by code
  const std::int32_t* noise;        ///< by code
  const std::int32_t* gain[4];      ///< by slot, then by tally
  int listed;                       ///< how many listed seams there are
  bool outward_second;              ///< slot 2 faces the rim, and gains nothing
  /// Further seams that differ between states: their slots, and where records have their colours.
  int unlisted;
  int unlisted_slot[2];
  int unlisted_at[2];

  /// The first `opens` slots face empty cells. Each stores its colour at that byte of the record.
  int opens;
  int store_at[4];
  /// Which listed seam of the next cell slot 0 is, or -1. That colour is neither stored nor counted
  /// as open, as the next cell would close it at once.
  int carried;
  /// The next cell's seams: where the varying ones lie, and the colours of the others.
  int next_varying;
  int next_at[4];
  int next_fixed;
  std::uint8_t next_colour[4];

  std::int32_t level_key;  ///< what a look adds to a key for each level
  /// This look counts for the cut alone, and not in the state's key.
  BeamLook next_look;
  /// Looks at later cells stay in a key from the step that begins them to the one that ends them.
  int begun;
  BeamLook begun_looks[4];
  BeamLook ended_look;
};

}  // namespace e2lab::kernels
