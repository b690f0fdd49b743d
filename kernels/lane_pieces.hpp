#pragma once

#include "kernels/tile.hpp"

namespace e2lab::kernels {
namespace {  // each instruction set needs its own copy

/// The lifted pieces of a hole in each lane. A piece that is taken gets the list's last one in its
/// place.
template <class Lanes, int Room, bool Jitter, bool Shaped>
class LanePieces {
 public:
  using Vector = typename Lanes::Vector;

  /// A grey side. It equals nothing that can face it, and its sign can bar a piece.
  static constexpr int grey = -128;

  /// The planes of a piece: its four upright sides, the number of the cell that it came from, and
  /// for each of two bytes of jitter, a bit a step, one plane for each of its turns.
  static constexpr int home = 4;
  static constexpr int jitter = 5;
  static constexpr int planes = Jitter ? 13 : 5;
  struct Piece {
    Vector plane[planes];
  };

  /// What a cell asks of its piece.
  struct Demand {
    Vector facing[4];
    Vector outward[4];   ///< 1 or 0
    Vector step_bit[2];  ///< in the two bytes of jitter
  };

  struct Fit {
    Piece piece;
    Vector turns;
    Vector matches;
  };

  Piece& operator[](int place) { return pieces_[place]; }

  /// Takes the first best piece, of a list whose last place is `last`, in the lanes that are
  /// `playing`. It leaves the list in the next call's pass, which saves a pass of its own.
  Fit take(int last, Vector playing, const Demand& demand) {
    const Shape shape = shape_of(demand);
    const Piece moved = pieces_[last + 1];
    Vector best = splat(1);
    Vector chosen = splat(0);
    for (std::ptrdiff_t i = 0; i <= last; ++i) {
      const auto replaced = taken_ == Lanes::number(i);
      Piece piece;
      for (int k = 0; k < planes; ++k) {
        piece.plane[k] = Lanes::select(replaced, moved.plane[k], pieces_[i].plane[k]);
        pieces_[i].plane[k] = piece.plane[k];
      }
      Vector key =
          Lanes::min(Lanes::min(key_of(piece, demand, shape, 0), key_of(piece, demand, shape, 1)),
                     Lanes::min(key_of(piece, demand, shape, 2), key_of(piece, demand, shape, 3)));
      if constexpr (Shaped)
        key = Lanes::select(
            splat(0) > ((piece.plane[0] ^ shape.first_grey) | (piece.plane[1] ^ shape.second_grey)),
            splat(1), key);
      chosen = Lanes::select(best > key, Lanes::number(i), chosen);
      best = Lanes::min(best, key);
    }
    taken_ = chosen | (playing ^ splat(-1));

    const Vector merit = splat(0) - best;
    Fit fit{pieces_[last], splat(3), Jitter ? Lanes::shift_right(merit, 1) & splat(7) : merit};
#pragma GCC unroll 2
    for (int i = 0; i < last; ++i) {
      const auto wanted = chosen == Lanes::number(i);
      for (int k = 0; k < planes; ++k)
        fit.piece.plane[k] = Lanes::select(wanted, pieces_[i].plane[k], fit.piece.plane[k]);
    }
    for (int turns = 2; turns >= 0; --turns)
      fit.turns =
          Lanes::select(key_of(fit.piece, demand, shape, turns) == best, splat(turns), fit.turns);
    return fit;
  }

 private:
  /// What the legal rules ask: which of its first two sides are grey, and a key to begin from for
  /// each of its turns.
  struct Shape {
    Vector first_grey;
    Vector second_grey;
    Vector base[4];
  };

  static Vector splat(int value) { return Lanes::splat(value); }

  static Shape shape_of(const Demand& demand) {
    const Vector* outward = demand.outward;
    const Vector rim = outward[0] + outward[1] + outward[2] + outward[3];
    const Vector barred = Lanes::select(rim > splat(0), splat(16), splat(0));
    Shape shape{Lanes::select(rim > splat(0), splat(grey), splat(0)),
                Lanes::select(rim > splat(1), splat(grey), splat(0)),
                {}};
    // A border piece fits only with its first grey side on the cell's first outward one.
    for (int turns = 0; turns < 4; ++turns)
      shape.base[turns] =
          Lanes::select(outward[turns] > outward[(turns + 3) % 4], splat(0), barred);
    return shape;
  }

  /// Minus the matches; with jitter, twice that less a random bit. Positive if it may not lie so.
  static Vector key_of(const Piece& piece, const Demand& demand, const Shape& shape, int turns) {
    typename Lanes::Mask matches[4];
    for (int side = 0; side < 4; ++side)
      matches[side] = piece.plane[(side + 4 - turns) % 4] == demand.facing[side];
    Vector key = Lanes::minus_count(matches);
    if constexpr (Shaped) key = key + shape.base[turns];
    if constexpr (Jitter) {
      const Vector bit = (piece.plane[jitter + turns] & demand.step_bit[0]) |
                         (piece.plane[jitter + 4 + turns] & demand.step_bit[1]);
      key = Lanes::add_if(bit == splat(0), key + key, splat(-1));
    }
    return key;
  }

  Vector taken_ = splat(-1);
  Piece pieces_[Room + 1];
};

}  // namespace

}  // namespace e2lab::kernels
