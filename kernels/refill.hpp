#pragma once

#include "kernels/lifted_planes.hpp"
#include "kernels/open_cells.hpp"

namespace e2lab::kernels {
namespace {  // each instruction set needs its own copy

/// `Stride` is the board's, or 0 for any. A constant one frees the registers that the loop needs.
template <int Pieces, RefillMode Mode, int Stride>
[[gnu::flatten, gnu::noinline]] int refill_up_to(BoardPlanes& board, Hole& hole,
                                                 std::uint64_t noise) {
  constexpr bool jitter = Mode == RefillMode::jitter;
  constexpr bool in_order = Mode == RefillMode::in_order;
  const int size = hole.size;
  const std::ptrdiff_t stride = Stride != 0 ? Stride : board.stride;
  LiftedHole<Pieces> lifted(board, hole, size);
  std::int16_t list[Pieces];
  OpenCells<(Pieces <= 16 ? 1 : (Pieces <= 32 ? 2 : 4))> open(board.open_mark, list);
  for (int i = 0; i < size; ++i) {
    const std::ptrdiff_t slot = hole.slot[i];
    const std::uint32_t facing = lifted.facing[i] = facing_tile(board.tile + slot, stride);
    if (!in_order) open.add(i, slot, count_bits(facing & empty_tile));
  }
  LiftedPlanes<Pieces> planes(lifted, size, board.shaped);

  int misses = 0;
  Placement* fill = hole.fill;
  for (std::ptrdiff_t last = size - 1; last >= 0; --last) {
    const auto step = static_cast<int>(size - 1 - last);
    if (jitter && step % 8 == 0) planes.draw_jitter(noise, step, size);
    const std::ptrdiff_t slot = in_order ? hole.slot[step] : open.take(last, stride);
    const unsigned key = planes.template take<jitter>(board.tile + slot, stride, board.shape[slot]);
    Lifted& taken = lifted.pieces[(key & 0xFC) / 4];
    board.tile[slot] = turn_tile(taken.tile, static_cast<int>(key));
    fill->slot = static_cast<std::int16_t>(slot);
    fill++->code = static_cast<std::int16_t>(taken.code + (key & 3));
    taken = lifted.pieces[last];
    misses += static_cast<int>(key >> (jitter ? 9 : 8));
  }
  return 4 * size - misses - lifted.lost(hole);
}

template <RefillMode Mode, int Stride>
int refill_by_size(BoardPlanes& board, Hole& hole, std::uint64_t noise) {
  if (hole.size <= 8) return refill_up_to<8, Mode, Stride>(board, hole, noise);
  if (hole.size <= 16) return refill_up_to<16, Mode, Stride>(board, hole, noise);
  if (hole.size <= 32) return refill_up_to<32, Mode, Stride>(board, hole, noise);
  if (hole.size <= 64) return refill_up_to<64, Mode, 0>(board, hole, noise);
  return plain_refill(board, hole, Mode, noise);
}

template <RefillMode Mode>
int refill_by_stride(BoardPlanes& board, Hole& hole, std::uint64_t noise) {
  constexpr int official_stride = 17;
  return board.stride == official_stride ? refill_by_size<Mode, official_stride>(board, hole, noise)
                                         : refill_by_size<Mode, 0>(board, hole, noise);
}

}  // namespace

static int refill(BoardPlanes& board, Hole& hole, RefillMode mode, std::uint64_t noise) {
  if (mode == RefillMode::greedy) return refill_by_stride<RefillMode::greedy>(board, hole, noise);
  if (mode == RefillMode::jitter) return refill_by_stride<RefillMode::jitter>(board, hole, noise);
  return refill_by_stride<RefillMode::in_order>(board, hole, noise);
}

}  // namespace e2lab::kernels
