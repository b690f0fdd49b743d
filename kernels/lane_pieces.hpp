#pragma once

#include "kernels/tile.hpp"

namespace e2lab::kernels {
namespace {  // each instruction set needs its own copy

/// Moves four planes by `first` places where `one` holds, and by two more where `two` does.
template <class Lanes, class Vector, class Mask>
void rotate(const Vector* planes, int first, Mask one, Mask two, Vector* rotated) {
  Vector once[4];
  for (int k = 0; k < 4; ++k) once[k] = Lanes::select(one, planes[(k + first) % 4], planes[k]);
  for (int k = 0; k < 4; ++k) rotated[k] = Lanes::select(two, once[(k + 2) % 4], once[k]);
}

/// The lifted pieces of a hole in each lane. A piece that is taken gets the list's last one in its
/// place.
template <class Lanes, int Room, bool Jitter, bool Shaped>
class LanePieces {
 public:
  using Vector = typename Lanes::Vector;

  /// The planes of a piece: its four upright sides, the number of the cell that it came from, and
  /// for each of its turns a byte of jitter, with a bit for each of eight steps.
  static constexpr int home = 4;
  static constexpr int jitter = 5;
  static constexpr int planes = Jitter ? 9 : 5;
  struct Piece {
    Vector plane[planes];
  };

  /// What a cell asks of its piece.
  struct Demand {
    Vector facing[4];
    Vector step_bit;  ///< in the bytes of jitter
    // The rest is for the legal rules. A cell on the rim allows only the turns that its piece had.
    Vector on_rim;  ///< all ones, or 0
    Vector in_corner;
    Vector old_turns;
  };

  struct Fit {
    Piece piece;
    Vector turns;
    Vector matches;
  };

  void add(int place, const Vector (&upright)[4], Vector number) {
    Vector* plane = list_[place].piece.plane;
    for (int side = 0; side < 4; ++side) plane[side] = upright[side];
    if constexpr (Shaped) {
      const auto corner = upright[1] == splat(0);
      const Vector mark = Lanes::select(corner, splat(corner_mark), splat(edge_mark));
      plane[1] = Lanes::set_if(corner, upright[1]);  // grey must not match an empty cell's 0
      plane[0] = Lanes::select(upright[0] == splat(0), mark, upright[0]);
    }
    plane[home] = number;
    list_[place].place = Lanes::number(place);
  }
  Vector* planes_of(int place) { return list_[place].piece.plane; }
  /// The passes read one place past the list's end.
  void end_list(int size) { list_[size] = {splat(-1), list_[0].piece}; }

  /// Takes the first best piece, of a list whose last place is `last`, in the lanes that are
  /// `playing`. It leaves the list in the next call's pass, which saves a pass of its own.
  Fit take(int last, Vector playing, const Demand& demand) {
    const Vector inside = demand.on_rim ^ splat(-1);
    Vector allowed[4];
    for (int turns = 0; turns < 4; ++turns)
      allowed[turns] = Lanes::set_if(demand.old_turns == splat(turns), inside);
    // Without jitter the best key is the same from any side, and seen from the old turns a cell on
    // the rim allows just the first.
    Demand seen = demand;
    if constexpr (Shaped && !Jitter)
      rotate<Lanes>(demand.facing, 1, (demand.old_turns & splat(1)) == splat(1),
                    demand.old_turns > splat(1), seen.facing);
    const Vector bar = splat(bar_inside) + (demand.on_rim & splat(bar_on_edge - bar_inside)) +
                       (demand.in_corner & splat(bar_in_corner - bar_on_edge));
    Entry* const end = list_ + last + 1;
    const Piece moved = end->piece;
    const Vector taken = taken_;
    Vector best = splat(1);
    Vector chosen = splat(0);
    for (Entry* entry = list_; entry != end; ++entry) {
      const auto replaced = taken == entry->place;
      Piece piece;
      for (int k = 0; k < planes; ++k) {
        piece.plane[k] = Lanes::select(replaced, moved.plane[k], entry->piece.plane[k]);
        entry->piece.plane[k] = piece.plane[k];
      }
      const auto turned = [&](int turns) {
        return Shaped && Jitter ? key_of(piece, seen, turns) & allowed[turns]
                                : key_of(piece, seen, turns);
      };
      Vector key = Lanes::min(Lanes::min(turned(1), turned(2)), turned(3));
      key = Lanes::min(turned(0), Shaped && !Jitter ? key & inside : key);
      if constexpr (Shaped) key = Lanes::max(key, piece.plane[0] + bar);
      chosen = Lanes::select(best > key, entry->place, chosen);
      best = Lanes::min(best, key);
    }
    taken_ = chosen | (playing ^ splat(-1));

    const Vector merit = splat(0) - best;
    Fit fit{list_[0].piece, splat(3), Jitter ? Lanes::shift_right(merit, 1) & splat(7) : merit};
    for (const Entry* pair = list_ + 1; pair < end; pair += 2) {
      for (const Entry* entry : {pair, pair + 1}) {
        const auto wanted = chosen == entry->place;
        for (int k = 0; k < planes; ++k)
          fit.piece.plane[k] = Lanes::select(wanted, entry->piece.plane[k], fit.piece.plane[k]);
      }
    }
    for (int turns = 2; turns >= 0; --turns)
      fit.turns = Lanes::select(key_of(fit.piece, demand, turns) == best, splat(turns), fit.turns);
    if constexpr (Shaped)
      fit.turns = Lanes::select(splat(0) > demand.on_rim, demand.old_turns, fit.turns);
    return fit;
  }

 private:
  struct Entry {
    Vector place;
    Piece piece;
  };

  // Under the legal rules a border piece has a mark in place of its first side, which is grey. That
  // side plus a cell's bar is, as a signed byte, below every key if the piece is of the cell's
  // kind, and positive if it is not.
  static constexpr int edge_mark = 100;
  static constexpr int corner_mark = 200;
  static constexpr int bar_inside = 160;
  static constexpr int bar_on_edge = 60;
  static constexpr int bar_in_corner = 0;

  static Vector splat(int value) { return Lanes::splat(value); }

  /// Minus the matches; with jitter, twice that less a random bit.
  static Vector key_of(const Piece& piece, const Demand& demand, int turns) {
    typename Lanes::Mask matches[4];
    for (int side = 0; side < 4; ++side)
      matches[side] = piece.plane[(side + 4 - turns) % 4] == demand.facing[side];
    Vector key = Lanes::minus_count(matches);
    if constexpr (Jitter) {
      const Vector bit = piece.plane[jitter + turns] & demand.step_bit;
      key = Lanes::add_if(bit == splat(0), key + key, splat(-1));
    }
    return key;
  }

  Vector taken_ = splat(-1);
  Entry list_[Room + 1];
};

}  // namespace

}  // namespace e2lab::kernels
