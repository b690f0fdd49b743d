#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/chain_step.hpp"
#include "kernels/planes.hpp"

namespace e2lab::kernels {

// What the guided beam's kernels read and write.
//
// A cell's first two seams whose colours differ from state to state are its listed seams: its
// candidates are listed by those colours.

/// What only one state's candidates look up is in its record, so that they share a few cache lines:
///
///   a bit for each available piece | a tally for each colour | colours that face cells to come |
///   the worth of its chain | the messages that the next cell gets
struct RecordLayout {
  std::size_t bytes;  ///< a multiple of 16
  int colours;        ///< with grey
  int classes;        ///< the bytes of a message
  /// A tally is the colour's unused sides << `open_bits`, plus its open sides.
  int open_bits;
  bool wide_tally;  ///< 32 bits each and not 16
  int tally_at;
  int frontier_at;
  int worth_at;
  int messages_at;
  /// Multiples of 32 that take in the set and the tallies; and the frontier as well.
  std::size_t counted_bytes;
  std::size_t inherited_bytes;
};

/// Some states of one depth. What every state is asked is in planes.
struct BeamLayer {
  /// `keys[0]` is the key, with the worth of the chain.
  /// Bit n of the index adds what matching listed seam n gains.
  std::int32_t* keys[4];
  /// The colour of the first listed seam, plus that of the second << `colour_bits`.
  std::uint16_t* facing;
  std::uint8_t* records;
};

inline constexpr int colour_bits = 6;
inline constexpr std::uint32_t first_colour = (1U << colour_bits) - 1;
inline constexpr std::uint32_t second_colour = first_colour << colour_bits;

/// A child is its parent's place << 16, plus its code << 4.
inline constexpr int child_parent_shift = 16;
inline constexpr int child_code_shift = 4;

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
  std::uint32_t piece_bit;  ///< in a record's set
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
  /// If there is just one list: by a piece's bit, where its entries begin in that. Or else null.
  const std::uint16_t* first_of_piece;
};

struct BeamStep {
  RecordLayout layout;
  bool few_pieces;  ///< at most 256
  std::int32_t break_cost;
  /// The key's change, by tally, when a side leaves the pool to face a placed piece, and when an
  /// open side gets a neighbour.
  const std::int32_t* closes;
  const std::int32_t* release;
  /// By piece: what placing it adds to the `counted_bytes` of a record, in 64-bit words.
  const std::uint8_t* taking;
  int pieces_left;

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

  /// The slots toward the cells whose messages the parents have, and what a message adds to a key.
  /// That and the parent's chain stand in for a child's own chain, until the child is built.
  int messages;
  int message_slot[most_kept_messages];
  const std::int32_t* message_key;
};

}  // namespace e2lab::kernels
