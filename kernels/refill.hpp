#pragma once

#include "kernels/lifted_hole.hpp"
#include "kernels/open_cells.hpp"

namespace e2lab::kernels {
namespace {  // each instruction set needs its own copy

/// Every rotation of up to `Pieces` lifted pieces, a candidate a byte lane, held in registers.
///
/// The planes never move. Each piece's place in the list is a lane value, so that dropping a piece
/// is two blends, and the first best candidate is the minimum of (misses, place, rotation).
template <int Pieces>
class LiftedPlanes {
 public:
  LiftedPlanes(const std::uint32_t* reversed, int count, bool shaped)
      : last_(splat_halves(4 * count - 4)) {
    for (int v = 0; v < vectors; ++v) {
      // Lane r of a reversed tile is its left side at rotation r; the other sides follow by turns.
      const Bytes left = as<Bytes>(Words::load_aligned(reversed + v * vector_bytes / 4));
      const Words lanes = as<Words>(xsimd::select(left == splat(0), splat(unmatchable), left));
      side_[0][v] = as<Bytes>((lanes << 8) | (lanes >> 24));
      side_[1][v] = as<Bytes>((lanes << 16) | (lanes >> 16));
      side_[2][v] = as<Bytes>((lanes << 24) | (lanes >> 8));
      side_[3][v] = as<Bytes>(lanes);
      shape_[v] = splat(0);
      for (int side = 0; side < 4; ++side) {
        shape_[v] = shape_[v] | xsimd::select(side_[side][v] == splat(unmatchable),
                                              splat(shaped ? 1 << side : 0), splat(0));
      }
      const Halves place = Halves::load_unaligned(first_places.lanes + v * vector_bytes / 2);
      place_[v] = xsimd::select(xsimd::min(place, last_) == place, place, splat_halves(gone));
    }
  }

  void draw_jitter(std::uint64_t noise, int step, int count) {
    alignas(block) std::uint64_t words[vectors * vector_bytes / 8] = {};
    for (int word = 0; word < (count + 1) / 2; ++word) words[word] = jitter_word(noise, step, word);
    for (int v = 0; v < vectors; ++v) {
      jitter_[v] = load(reinterpret_cast<const std::uint8_t*>(words) + v * vector_bytes);
    }
  }

  /// Drops the first best candidate for the cell at `tile` and returns its key: misses (doubled,
  /// plus the jitter, if any) in the high byte, place * 4 + rotation in the low one.
  template <bool Jitter>
  int take(const std::uint32_t* tile, std::ptrdiff_t stride, int shape) {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(tile);
    const Bytes facing[4] = {splat(bytes[2 - 4 * stride]), splat(bytes[4 + 3]),
                             splat(bytes[4 * stride]), splat(bytes[1 - 4])};
    const Halves even = as<Halves>(Words(0x00020000U));
    const Halves odd = as<Halves>(Words(0x00030001U));
    Halves best = splat_halves(gone);
    for (int v = 0; v < vectors; ++v) {
      const Bytes base = xsimd::select(shape_[v] == splat(shape), splat(-4 * miss_bias), splat(32));
      Bytes misses = add_miss(add_miss(base, side_[0][v], facing[0]), side_[1][v], facing[1]) +
                     add_miss(add_miss(splat(0), side_[2][v], facing[2]), side_[3][v], facing[3]);
      if constexpr (Jitter) {
        misses = misses + misses + (jitter_[v] & splat(1));
        jitter_[v] = as<Bytes>(as<Halves>(jitter_[v]) >> 1);
      }
      const Halves pairs = as<Halves>(misses);
      const Halves keys = xsimd::min((pairs << 8) | even, (pairs & splat_halves(0xFF00)) | odd);
      best = v == 0 ? keys | place_[v] : xsimd::min(best, keys | place_[v]);
    }
    best = spread_min(best);
    const Halves taken = best & splat_halves(0xFC);
    for (Halves& place : place_) {
      place = xsimd::select(place == taken, splat_halves(gone),
                            xsimd::select(place == last_, taken, place));
    }
    last_ = last_ - splat_halves(4);
    return first_lane(best);
  }

 private:
  static constexpr int vectors = LiftedHole<Pieces>::vectors;
  static constexpr int unmatchable = 0xFF;  // grey never scores
  static constexpr int gone = 0xFFFF;

  struct Places {
    std::uint16_t lanes[128];
  };
  static constexpr Places first_places = [] {
    Places places{};
    for (int i = 0; i < 128; ++i) places.lanes[i] = static_cast<std::uint16_t>(i / 2 * 4);
    return places;
  }();

  Bytes side_[4][vectors];
  Bytes shape_[vectors];
  Bytes jitter_[vectors];
  Halves place_[vectors];
  Halves last_;
};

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
  LiftedPlanes<Pieces> planes(lifted.reversed, size, board.shaped);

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
  if (vector_bytes < 64 && hole.size <= 8) return refill_up_to<8, Mode, Stride>(board, hole, noise);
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
