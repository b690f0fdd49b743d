#pragma once

#include <cstddef>
#include <cstdint>

namespace e2lab::kernels {

// What the chain reads and writes. The chain counts the ways to fill a state's frontier with that
// state's own unused pieces; docs/methods.md defines it.
//
// Each frontier cell is a link. It sums the placements that fit it, and passes a message to its
// parent: for each colour, how well it and the cells behind it can go on from that colour.

/// A message has a byte for each class of colours: one bank of them, or two for a puzzle with many
/// colours. A colour's class is its number modulo that of the classes.
inline constexpr int bank_classes = 16;
inline constexpr int most_classes = 2 * bank_classes;
/// What stands for 1 in a message, and in a placement's weight.
inline constexpr int chain_one = 16;
/// Two of these, each times a message, still fit 15 bits.
inline constexpr int heaviest_placement = 64;
/// The chain's logarithms have this many steps to a doubling.
inline constexpr int log_steps = 512;
/// How far a parabola bends them from a line, in 65,536ths.
inline constexpr int log_bend = 45;

/// A colour's unused sides count up to this in a promise.
inline constexpr int most_promised_sides = 255;

inline constexpr int most_links = 128;
inline constexpr int most_link_rows = 16;
inline constexpr int most_stacked_messages = 16;
/// The messages that a state keeps: those that the next cell gets from its children.
inline constexpr int most_kept_messages = 2;

inline constexpr int row_places = 2 * bank_classes;
/// A byte shuffle reaches this far into a state's set of pieces.
inline constexpr int window_bytes = 16;

/// Up to 32 placements, whose pieces lie in one window of the set. Places 2c and 2c + 1 show the
/// parent a colour of class c of the row's bank. An empty place is all zero.
struct alignas(64) ChainRow {
  std::uint8_t byte[row_places];  ///< of the window, which has the piece's bit
  std::uint8_t bit[row_places];
  /// Negative where `bit` is the top one, so that one multiplication by signs masks it.
  std::int8_t weight[row_places];
  /// The class shown to each child, and then the colour on each varying side but the first.
  std::uint8_t shown[3][row_places];
};

struct ChainLink {
  const ChainRow* rows;  ///< for each colour of the first known side, `row_count` in each bank
  int row_count;
  std::uint8_t window_at[most_link_rows];

  /// The sides whose colours are known. The first `varying` differ from state to state, and lie at
  /// those bytes of a record. The others are fixed, and every placement in `rows` matches them.
  int known;
  int varying;
  int known_at[4];
  std::uint8_t fixed_colour[4];
  /// The sum that these colours promise by themselves is a product with a term for each: its unused
  /// sides times this. The terms after the first are in 65,536ths.
  std::uint16_t per_side[4];

  /// Messages lie on a stack. The children's are those from `slot` on, and this link's takes the
  /// place of the first.
  int children;
  int slot;
  int parent_kind;  ///< of the seam toward the parent; -1 for the root of a tree

  std::uint16_t breaking;  ///< what fills with a break are worth, in 65,536ths of the promise
};

/// Seams inside the frame are of one kind, and all others of another.
struct SeamKind {
  alignas(32) std::uint16_t has_colour[64];  ///< all ones or zero
  std::int32_t unused_sides;                 ///< 0 if no message crosses such a seam
};

struct Chain {
  const ChainLink* links;  ///< children before their parents
  int link_count;
  int kept_messages;    ///< left on the stack at the end
  std::int32_t weight;  ///< of a step of the logarithm in a key, in 256ths
  SeamKind kinds[2];
};

}  // namespace e2lab::kernels
