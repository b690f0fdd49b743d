#pragma once

#include <span>
#include <vector>

#include "kernels/kernels.hpp"
#include "src/puzzle/puzzle.hpp"

namespace e2lab {

/// The tile that would match every placed neighbour of `cell`.
std::uint32_t facing_of(const Puzzle& puzzle, const Board& board, int cell);

/// Pieces as candidate planes: lane `4 * i + r` is the i-th piece at rotation r.
class Pool {
 public:
  Pool(const Puzzle& puzzle, Rules rules, const kernels::Kernels& kernels);

  /// Replaces the pieces. Allocates nothing.
  void assign(std::span<const int> pieces);
  /// Takes the piece in that lane out of every later rating.
  void retire(int lane);
  /// Rates every lane for a cell: 1 + its matches, or 0 where it may not go. Returns the highest.
  int rate(int cell, std::uint32_t facing);
  /// The lanes whose rating is, or is not, that one.
  std::span<const std::uint32_t> lanes_rated(int rating, bool equal = true);

  /// A bit for each colour on the pieces.
  [[nodiscard]] std::uint64_t colours_shown() const { return colours_shown_; }
  [[nodiscard]] int lanes() const { return lanes_; }
  [[nodiscard]] Code code(int lane) const {
    return code_of(pieces_[piece_of(lane)], rotation_of(lane));
  }
  [[nodiscard]] const std::uint8_t* side(int side) const { return &planes_[side * padded_]; }
  [[nodiscard]] const std::uint8_t* ratings() const { return side(rating_plane); }

 private:
  static constexpr int shape_plane = 4;
  static constexpr int rating_plane = 5;

  const Puzzle& puzzle_;
  const kernels::Kernels& kernels_;
  bool shaped_;
  std::size_t padded_;
  int lanes_ = 0;
  std::uint64_t colours_shown_ = 0;
  std::vector<int> pieces_;
  std::vector<std::uint8_t> planes_;
  std::vector<std::uint32_t> listed_;
};

}  // namespace e2lab
