#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "kernels/chain_step.hpp"
#include "src/puzzle/puzzle.hpp"

namespace e2lab {

/// The pieces that a beam has to place, numbered as suits its kernels. Codes stay as they are.
struct BeamPieces {
  /// `price_text` is as `prices_of` takes it.
  BeamPieces(const Puzzle& original, const Board& start, std::string_view price_text);

  /// Of the seam at that side of a cell or piece: 1 inside the frame, and 0 elsewhere. All are 0 if
  /// the two have a colour in common.
  [[nodiscard]] int seam_kind(int outward, int side) const;

  /// With colours of its own: those of one kind are neighbours, so that they fall into different
  /// classes as far as can be.
  Puzzle puzzle;
  std::vector<double> prices;  ///< by piece
  /// By piece: its place in a state's set. Pieces with as many grey sides stand together.
  std::vector<int> bit;
  /// Equal pieces are offered one at a time, and equal rotations once, or copies would fill the
  /// beam. By piece: the equal one that it unlocks, or -1.
  std::vector<int> next_twin;
  std::vector<int> offered_first;
  std::array<std::vector<Code>, 16> placements;  ///< by grey sides, in the order of their bits
  std::vector<int> unused;
  std::vector<int> unused_sides;        ///< by colour
  std::vector<int> kind_of_colour;      ///< -1 for grey
  int classes = kernels::bank_classes;  ///< into which the chain sorts the colours of a kind

 private:
  void renumber_colours();
  void deal_bits();

  bool two_kinds_ = true;
};

}  // namespace e2lab
