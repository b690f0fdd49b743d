#include "src/puzzle/pool.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace e2lab {

std::uint32_t facing_of(const Puzzle& puzzle, const Board& board, int cell) {
  Sides facing{};
  for (int side = 0; side < 4; ++side) {
    const int other = puzzle.grid.neighbour(cell, side);
    if (other >= 0) facing[side] = puzzle.sides(board[other])[opposite(side)];
  }
  return packed(facing);
}

Pool::Pool(const Puzzle& puzzle, Rules rules, const kernels::Kernels& kernels)
    : puzzle_(puzzle),
      kernels_(kernels),
      shaped_(rules == Rules::legal),
      padded_((4 * puzzle.pieces.size() / kernels::block + 1) * kernels::block),
      planes_((rating_plane + 1) * padded_),
      listed_(padded_) {
  pieces_.reserve(puzzle.pieces.size());
}

void Pool::assign(std::span<const int> pieces) {
  constexpr Colour unmatchable = 0x7F;  // grey never scores
  pieces_.assign(pieces.begin(), pieces.end());
  lanes_ = 4 * static_cast<int>(pieces.size());
  colours_shown_ = 0;
  for (const int piece : pieces) {
    for (const Colour colour : puzzle_.pieces[piece]) colours_shown_ |= std::uint64_t{1} << colour;
  }
  std::uint8_t* planes = planes_.data();
  const std::size_t padded = padded_;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    Sides sides = puzzle_.pieces[pieces[i]];
    const unsigned shape = shaped_ ? grey_sides(sides) * 0x11 : 0;  // twice over, to be rotated
    std::ranges::replace(sides, grey, unmatchable);
    // Each turn brings the side before to a side, so a side's four colours run backwards.
    const std::uint32_t backwards = packed({sides[0], sides[3], sides[2], sides[1]});
    for (int side = 0; side < 4; ++side) {
      const std::uint32_t colours = std::rotl(backwards, 8 * side);
      std::memcpy(&planes[side * padded + 4 * i], &colours, sizeof colours);
      planes[shape_plane * padded + 4 * i + side] = shape << side >> 4U & 15U;
    }
  }
  std::fill_n(planes + shape_plane * padded + lanes_, kernels::block - lanes_ % kernels::block,
              kernels::retired_shape);
}

void Pool::retire(int lane) {
  std::fill_n(&planes_[shape_plane * padded_ + (lane & ~3)], 4, kernels::retired_shape);
}

int Pool::rate(int cell, std::uint32_t facing) {
  return kernels_.rate_candidates({{side(0), side(1), side(2), side(3)}, side(shape_plane), lanes_},
                                  facing, shaped_ ? puzzle_.grid.outward_sides(cell) : 0,
                                  &planes_[rating_plane * padded_]);
}

std::span<const std::uint32_t> Pool::lanes_rated(int rating, bool equal) {
  const int count = kernels_.list_lanes(ratings(), lanes_, rating, equal, listed_.data());
  return {listed_.data(), static_cast<std::size_t>(count)};
}

}  // namespace e2lab
