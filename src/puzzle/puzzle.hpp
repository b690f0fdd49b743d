#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace e2lab {

using Colour = std::uint8_t;
/// Up, right, down, left.
using Sides = std::array<Colour, 4>;
/// A placement: piece * 4 + clockwise quarter turns.
using Code = std::int16_t;
/// A placement for each cell, row by row.
using Board = std::vector<Code>;
/// The sides shown in each cell, row by row; all grey where it is empty.
using Edges = std::vector<Sides>;

inline constexpr Colour grey = 0;
inline constexpr Code no_piece = -1;
inline constexpr int min_side = 2;
inline constexpr int max_side = 32;
inline constexpr int max_colour = 63;
inline constexpr std::array<std::string_view, 4> side_names = {"up", "right", "down", "left"};

constexpr int opposite(int side) { return side ^ 2; }
constexpr int piece_of(int code) { return code >> 2; }
constexpr int rotation_of(int code) { return code & 3; }
constexpr Code code_of(int piece, int rotation) { return static_cast<Code>(piece * 4 + rotation); }

constexpr Sides turned(const Sides& base, int turns) {
  return {base[-turns & 3], base[(1 - turns) & 3], base[(2 - turns) & 3], base[(3 - turns) & 3]};
}

/// The smallest rotation: equal for two pieces exactly when they are the same piece.
Sides smallest_turn(const Sides& sides);

/// One bit for each grey side.
constexpr int grey_sides(const Sides& sides) {
  int mask = 0;
  for (int side = 0; side < 4; ++side) mask |= sides[side] == grey ? 1 << side : 0;
  return mask;
}

/// The sides as one word, side `s` in byte `s`.
constexpr std::uint32_t packed(const Sides& sides) {
  return sides[0] | sides[1] << 8U | sides[2] << 16U | static_cast<std::uint32_t>(sides[3]) << 24U;
}

/// Where pieces may go; docs/methods.md has the two definitions.
enum class Rules : std::uint8_t { legal, study };

std::string_view name_of(Rules rules);
Rules rules_named(std::string_view name);

struct Grid {
  int width = 0;
  int height = 0;

  /// Reads "8" or "12x6", and refuses a size outside the limits.
  static Grid parse(std::string_view text);

  [[nodiscard]] int cells() const { return width * height; }
  [[nodiscard]] int max_score() const { return 2 * cells() - width - height; }
  /// The cell across that side, or -1 beyond the rim.
  [[nodiscard]] int neighbour(int cell, int side) const;
  /// One bit for each side that faces outward.
  [[nodiscard]] int outward_sides(int cell) const;
  [[nodiscard]] int ring_of(int cell) const;
  [[nodiscard]] int rings() const;
  /// The cells of a ring, clockwise from its top-left one.
  [[nodiscard]] std::vector<int> ring(int index) const;
  /// As players name it: "B3" is in the second row and the third column. After row Z comes AA.
  [[nodiscard]] std::string describe(int cell) const;
  /// Refuses a size outside the limits.
  void validate() const;

  bool operator==(const Grid&) const = default;
};

struct Pin {
  int cell = 0;
  Code code = 0;

  bool operator==(const Pin&) const = default;
};

struct Puzzle {
  std::string name;
  Grid grid;
  std::vector<Sides> pieces;
  std::vector<Pin> pins;

  [[nodiscard]] Sides sides(int code) const {
    return code == no_piece ? Sides{} : turned(pieces[piece_of(code)], rotation_of(code));
  }
  /// The highest colour in use.
  [[nodiscard]] int colours() const;
  /// A board that holds the pins and nothing else.
  [[nodiscard]] Board pinned_board() const;
  [[nodiscard]] Edges edges(const Board& board) const;
  /// The pieces that are not on `board`, in catalogue order.
  [[nodiscard]] std::vector<int> unused_pieces(const Board& board) const;
  [[nodiscard]] bool allows(Rules rules, int cell, int code) const {
    return rules == Rules::study || grey_sides(sides(code)) == grid.outward_sides(cell);
  }
  /// A hash of the size, pieces and pins. The name plays no part.
  [[nodiscard]] std::uint64_t fingerprint() const;

  /// Refuses a puzzle that is malformed or past the limits.
  void validate() const;
  /// Refuses a puzzle whose pieces or pins cannot give a board with a grey rim.
  void require_legal_rim() const;
};

/// The whole board after clockwise quarter turns: an even number, unless it is square.
Board turned_board(Grid grid, const Board& board, int quarters);

/// How many sides of the pieces show each colour.
std::array<int, max_colour + 1> sides_by_colour(const std::vector<Sides>& pieces);

/// Whether these are four corners, the edge pieces and the inner pieces that `grid` needs.
bool fits_rim(const std::vector<Sides>& pieces, Grid grid);

}  // namespace e2lab
