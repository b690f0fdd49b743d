#pragma once

#include "kernels/hole_batch.hpp"

namespace e2lab::kernels {
namespace {  // each instruction set needs its own copy

/// The open cells of a hole in each lane, in the order in which a refill takes them.
///
/// A cell's key is `most_lane_hole` * its filled neighbours + its place in the list, so the highest
/// key is the last of the most enclosed cells. A cell that is taken gets the list's last one in its
/// place.
template <class Lanes>
class LaneCells {
 public:
  using Vector = typename Lanes::Vector;

  explicit LaneCells(bool in_order) : reorders_(splat(in_order ? 0 : -1)) {}

  void add(int place, Vector number, Vector filled_neighbours) {
    const Vector by_three = filled_neighbours + filled_neighbours + filled_neighbours;
    const Vector key = (Lanes::shift_left(by_three, 4) + by_three) + Lanes::number(place);
    static_assert(most_lane_hole == 3 * 17);
    numbers_[place] = number;
    keys_[place] = Lanes::select(reorders_ == splat(0), Lanes::number(most_lane_hole - place), key);
    top_ = Lanes::max_unsigned(top_, keys_[place]);
  }

  /// The number of the next cell, of a list whose last place is `last`.
  [[nodiscard]] Vector next(int last) const {
    Vector number = numbers_[last];
#pragma GCC unroll 4
    for (int i = 0; i < last; ++i) number = Lanes::select(keys_[i] == top_, numbers_[i], number);
    return number;
  }

  /// Takes that cell in the lanes that are `playing`, and counts it as filled for its neighbours.
  void take(int last, Vector playing, const Vector (&neighbours)[4]) {
    Vector place = top_;
    for (int i = 0; i < 4; ++i) place = Lanes::min_unsigned(place, place - splat(most_lane_hole));
    const Vector taken = top_ | (playing ^ splat(-1));  // no key is 255
    const Vector moved_key = keys_[last] + ((place - Lanes::number(last)) & reorders_);
    const Vector moved_number = numbers_[last];
    const Vector raise = splat(most_lane_hole) & playing & reorders_;
    Vector top = splat(0);
#pragma GCC unroll 2
    for (int i = 0; i < last; ++i) {
      const auto replaced = keys_[i] == taken;
      const Vector number = numbers_[i] = Lanes::select(replaced, moved_number, numbers_[i]);
      keys_[i] = Lanes::add_if(Lanes::among(number, neighbours),
                               Lanes::select(replaced, moved_key, keys_[i]), raise);
      top = Lanes::max_unsigned(top, keys_[i]);
    }
    top_ = top;
  }

 private:
  static Vector splat(int value) { return Lanes::splat(value); }

  const Vector reorders_;
  Vector top_ = splat(0);
  Vector keys_[most_lane_hole];
  Vector numbers_[most_lane_hole];
};

}  // namespace

}  // namespace e2lab::kernels
