#pragma once

#include "kernels/lifted_hole.hpp"

namespace e2lab::kernels {
namespace {  // each instruction set needs its own copy

/// Every rotation of up to `Pieces` lifted pieces, a candidate a byte lane, held in registers.
/// Each piece has a 16-bit lane in two vectors: rotations 0 and 1 in one, 2 and 3 in the other.
///
/// The planes never move. Each piece's place in the list is a lane value, so that dropping a piece
/// is two blends, and the first best candidate is the minimum of (misses, place, rotation). A
/// refill waits on that minimum, so the vectors are no wider than the hole needs.
template <int Pieces>
class LiftedPlanes {
  using Narrow = ArchFor<2 * Pieces>;
  using Lanes = xsimd::batch<std::uint8_t, Narrow>;
  using Pairs = xsimd::batch<std::uint16_t, Narrow>;

 public:
  LiftedPlanes(const LiftedHole<Pieces>& hole, int count, bool shaped)
      : last_(pairs(4 * count - 4)) {
    for (int v = 0; v < vectors; ++v) {
      Pairs left[2];
      for (int half = 0; half < 2; ++half) {
        const auto sides = as<Lanes>(Pairs::load_aligned(hole.left_sides[half] + v * Pairs::size));
        left[half] = as<Pairs>(xsimd::select(sides == lanes(0), lanes(unmatchable), sides));
      }
      for (int half = 0; half < 2; ++half) {
        // The up side is the left side of the rotation before; opposite sides are two apart.
        up_[v][half] = as<Lanes>((left[half] << 8) | (left[1 - half] >> 8));
        left_[v][half] = as<Lanes>(left[half]);
      }
      for (int half = 0; half < 2; ++half) {
        shape_[v][half] = lanes(-4 * miss_bias<Lanes>);
        for (int side = 0; side < 4 && shaped; ++side) {
          const auto grey = plane(v, half, side) == lanes(unmatchable);
          shape_[v][half] =
              shape_[v][half] | xsimd::select(grey, lanes(1 << (side + shape_shift)), lanes(0));
        }
      }
      const Pairs place = Pairs::load_unaligned(first_places.lanes + v * Pairs::size);
      place_[v] = xsimd::select(xsimd::min(place, last_) == place, place, pairs(gone));
    }
  }

  void draw_jitter(std::uint64_t noise, int step, int count) {
    alignas(block) std::uint16_t bits[2][Pieces] = {};
    for (int piece = 0; piece < count; piece += 2) {
      const std::uint64_t word = jitter_word(noise, step, piece / 2);
      for (int part = 0; part < 4; ++part)
        bits[part % 2][piece + part / 2] = static_cast<std::uint16_t>(word >> (16 * part));
    }
    for (int v = 0; v < vectors; ++v) {
      for (int half = 0; half < 2; ++half)
        jitter_[v][half] = Pairs::load_aligned(bits[half] + v * Pairs::size);
    }
  }

  /// Drops the first best candidate for the cell at `tile` and returns its key: misses (doubled,
  /// plus the jitter, if any) in the high byte, place * 4 + rotation in the low one.
  template <bool Jitter>
  unsigned take(const std::uint32_t* tile, std::ptrdiff_t stride, int shape) {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(tile);
    const Lanes facing[4] = {lanes(bytes[2 - 4 * stride]), lanes(bytes[4 + 3]),
                             lanes(bytes[4 * stride]), lanes(bytes[1 - 4])};
    const auto wanted = as<Lanes>(as<Pairs>(lanes(shape)) << shape_shift);
    Pairs best = pairs(gone);
    for (int v = 0; v < vectors; ++v) {
      const Pairs keys = xsimd::min(best_of_half<Jitter>(v, 0, facing, wanted),
                                    best_of_half<Jitter>(v, 1, facing, wanted));
      best = v == 0 ? keys | place_[v] : xsimd::min(best, keys | place_[v]);
    }
    using Short = xsimd::batch<std::uint16_t, ArchFor<16>>;
    const Short least = least_first(best.data);
    Pairs taken;
    spread_first((least & Short(std::uint16_t{0xFC})).data, taken.data);
    for (Pairs& place : place_) {
      place =
          xsimd::select(place == taken, pairs(gone), xsimd::select(place == last_, taken, place));
    }
    last_ = last_ - pairs(4);
    return static_cast<unsigned>(least.data[0] & 0xFFFF);
  }

 private:
  static constexpr int vectors = Pieces / Pairs::size;
  static constexpr int unmatchable = 0xFF;  // grey never scores
  /// A shape lies above the bits that count misses, so that a wrong one outweighs them all.
  static constexpr int shape_shift = 3;
  static constexpr int gone = 0xFFFF;

  struct Places {
    std::uint16_t lanes[Pieces];
  };
  static constexpr Places first_places = [] {
    Places places{};
    for (int i = 0; i < Pieces; ++i) places.lanes[i] = static_cast<std::uint16_t>(4 * i);
    return places;
  }();

  static Lanes lanes(int value) { return Lanes::broadcast(static_cast<std::uint8_t>(value)); }
  static Pairs pairs(int value) { return Pairs::broadcast(static_cast<std::uint16_t>(value)); }

  [[nodiscard]] Lanes plane(int v, int half, int side) const {
    return (side % 2 == 0 ? up_ : left_)[v][side == 0 || side == 3 ? half : 1 - half];
  }

  /// Each piece's better key of two rotations, without its place.
  template <bool Jitter>
  Pairs best_of_half(int v, int half, const Lanes* facing, Lanes wanted) {
    const auto at = [&](int side) { return miss(plane(v, half, side), facing[side]); };
    Lanes misses = (((shape_[v][half] ^ wanted) + at(1)) + at(2)) + (at(0) + at(3));
    if constexpr (Jitter) {
      misses = misses + misses + (as<Lanes>(jitter_[v][half]) & lanes(1));
      jitter_[v][half] = jitter_[v][half] >> 1;
    }
    const Pairs both = as<Pairs>(misses);
    return xsimd::min((both << 8) | pairs(2 * half), (both & pairs(0xFF00)) | pairs(2 * half + 1));
  }

  Lanes up_[vectors][2];
  Lanes left_[vectors][2];
  Lanes shape_[vectors][2];
  Pairs jitter_[vectors][2];
  Pairs place_[vectors];
  Pairs last_;
};

}  // namespace
}  // namespace e2lab::kernels
