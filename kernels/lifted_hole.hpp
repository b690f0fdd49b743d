#pragma once

#include "kernels/simd.hpp"

namespace e2lab::kernels {
namespace {  // each instruction set needs its own copy

/// The pieces of a hole of up to `Pieces` cells, and what each cell faced when they were lifted.
///
/// A lifted tile stays on the board with `no_colour` set in every side. It then matches nothing,
/// and one look at a cell's neighbours tells both which are open and which matched before.
template <int Pieces>
struct LiftedHole {
  static constexpr int vectors = (4 * Pieces + vector_bytes - 1) / vector_bytes;
  static constexpr int room = vectors * vector_bytes / 4;

  LiftedHole(BoardPlanes& board, Hole& hole, int size) {
    for (int i = 0; i < size; ++i) {
      const std::ptrdiff_t slot = hole.slot[i];
      const int code = board.code[slot];
      const std::uint32_t tile = board.tile[slot];
      board.tile[slot] = tile | empty_tile;
      hole.lifted_tile[i] = tile;
      pieces[i] = {turn_tile(tile, -code), code & ~3};
      const std::uint32_t reversed = __builtin_bswap32(pieces[i].tile);
      left_sides[0][i] = static_cast<std::uint16_t>(reversed);
      left_sides[1][i] = static_cast<std::uint16_t>(reversed >> 16U);
    }
  }

  /// The matches that lifting lost, once `facing` is filled in.
  [[nodiscard]] int lost(const Hole& hole) const {
    int outer = 0;
    int inner = 0;  // seen from both ends
    for (int at = 0; at < vectors * vector_bytes; at += vector_bytes) {
      const Bytes own = load(reinterpret_cast<const std::uint8_t*>(hole.lifted_tile) + at);
      const Bytes faced = load(reinterpret_cast<const std::uint8_t*>(facing) + at);
      const std::uint64_t coloured = ~bits_of(own == splat(0));
      outer += count_bits(bits_of(faced == own) & coloured);
      inner += count_bits(bits_of(faced == (own | splat(no_colour))) & coloured);
    }
    return outer + inner / 2;
  }

  /// Each piece's left side at rotations 0 and 1, and at 2 and 3.
  alignas(block) std::uint16_t left_sides[2][Pieces] = {};
  alignas(block) std::uint32_t facing[room] = {};
  Lifted pieces[Pieces];
};

}  // namespace
}  // namespace e2lab::kernels
