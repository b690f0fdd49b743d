#pragma once

#include "kernels/open_cells.hpp"
#include "kernels/simd.hpp"

namespace e2lab::kernels {
namespace {  // each instruction set needs its own copy

/// Every rotation of up to `Pieces` lifted pieces, a candidate a byte lane, held in registers.
///
/// The planes never move. Each piece's place in the list is a lane value, so that dropping a piece
/// is two blends, and the first best candidate is the minimum of (misses, place, rotation).
template <int Pieces>
class LiftedPlanes {
 public:
  LiftedPlanes(const Lifted* pieces, int count, bool shaped) : last_(splat_halves(4 * count - 4)) {
    alignas(block) std::uint32_t reversed[vectors * vector_bytes / 4] = {};
    for (int i = 0; i < count; ++i) reversed[i] = __builtin_bswap32(pieces[i].tile);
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
  int take(const std::uint32_t* tile, int stride, int shape) {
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
  static constexpr int vectors = (4 * Pieces + vector_bytes - 1) / vector_bytes;
  static constexpr int unmatchable = 0x7F;  // grey never scores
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

template <int Pieces, RefillMode Mode>
[[gnu::flatten, gnu::noinline]] int refill_up_to(BoardPlanes& board, Hole& hole,
                                                 std::uint64_t noise) {
  constexpr bool jitter = Mode == RefillMode::jitter;
  const int size = hole.size;
  const int stride = board.stride;
  Lifted pieces[Pieces];
  int gain = 4 * size - lift(board, hole, pieces);
  LiftedPlanes<Pieces> planes(pieces, size, board.shaped);

  const auto place = [&](int step, int slot) {
    if (jitter && step % 8 == 0) planes.draw_jitter(noise, step, size);
    const int key = planes.template take<jitter>(board.tile + slot, stride, board.shape[slot]);
    Lifted& taken = pieces[(key & 0xFF) >> 2];
    board.tile[slot] = turn_tile(taken.tile, key);
    hole.fill[step] = {static_cast<std::int16_t>(slot),
                       static_cast<std::int16_t>(taken.code + (key & 3))};
    taken = pieces[size - 1 - step];
    gain -= key >> (jitter ? 9 : 8);
  };
  if constexpr (Mode == RefillMode::in_order) {
    for (int step = 0; step < size; ++step) place(step, hole.slot[step]);
  } else {
    std::int16_t list[Pieces];
    OpenCells<(Pieces <= 16 ? 1 : (Pieces <= 32 ? 2 : 4))> open(board, hole, list);
    for (int step = 0; step < size; ++step) place(step, open.take(size - 1 - step));
  }
  return gain;
}

template <RefillMode Mode>
int refill_by_size(BoardPlanes& board, Hole& hole, std::uint64_t noise) {
  if (vector_bytes < 64 && hole.size <= 8) return refill_up_to<8, Mode>(board, hole, noise);
  if (hole.size <= 16) return refill_up_to<16, Mode>(board, hole, noise);
  if (hole.size <= 32) return refill_up_to<32, Mode>(board, hole, noise);
  if (hole.size <= 64) return refill_up_to<64, Mode>(board, hole, noise);
  return plain_refill(board, hole, Mode, noise);
}

}  // namespace

static int refill(BoardPlanes& board, Hole& hole, RefillMode mode, std::uint64_t noise) {
  if (mode == RefillMode::greedy) return refill_by_size<RefillMode::greedy>(board, hole, noise);
  if (mode == RefillMode::jitter) return refill_by_size<RefillMode::jitter>(board, hole, noise);
  return refill_by_size<RefillMode::in_order>(board, hole, noise);
}

}  // namespace e2lab::kernels
