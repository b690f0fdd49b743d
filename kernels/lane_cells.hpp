#pragma once

#include "kernels/hole_batch.hpp"

namespace e2lab::kernels {
namespace {  // each instruction set needs its own copy

/// The open cells of a hole in each lane, in the order in which the greedy refill takes them.
///
/// A cell's key is `most_lane_hole` * its filled neighbours + its place in the list, so the highest
/// key is the last of the most enclosed cells. A cell that is taken gets the list's last one in its
/// place.
template <class Lanes>
class LaneCells {
 public:
  using Vector = typename Lanes::Vector;

  void add(int place, Vector number, Vector filled_neighbours) {
    const Vector by_three = filled_neighbours + filled_neighbours + filled_neighbours;
    static_assert(most_lane_hole == 3 * 17);
    cells_[place] = {(Lanes::shift_left(by_three, 4) + by_three) + Lanes::number(place), number};
    next_ = higher(next_, cells_[place]);
  }

  /// The number of the next cell.
  [[nodiscard]] Vector next() const { return next_.number; }

  /// Takes that cell, from a list whose last place is `last`, in the lanes that are `playing`. It
  /// then counts as filled for its neighbours.
  void take(int last, Vector playing, const Vector (&neighbours)[4]) {
    Vector place = next_.key;
    for (const int filled : {2, 2, 1})
      place = Lanes::min_unsigned(place, place - splat(filled * most_lane_hole));
    const Vector taken = next_.key | (playing ^ splat(-1));  // no key is 255
    const Cell moved{cells_[last].key + place - Lanes::number(last), cells_[last].number};
    const Vector raise = splat(most_lane_hole) & playing;
    Cell next{splat(0), moved.number};
    for (Cell *cell = cells_, *end = cell + last; cell != end; ++cell) {
      const auto replaced = cell->key == taken;
      const Vector number = Lanes::select(replaced, moved.number, cell->number);
      const Vector key = Lanes::add_if(Lanes::among(number, neighbours),
                                       Lanes::select(replaced, moved.key, cell->key), raise);
      cell->key = key;
      cell->number = number;
      next = higher(next, {key, number});
    }
    next_ = next;
  }

 private:
  struct Cell {
    Vector key;
    Vector number;
  };

  static Vector splat(int value) { return Lanes::splat(value); }
  static Cell higher(const Cell& one, const Cell& other) {
    const Vector key = Lanes::max_unsigned(one.key, other.key);
    return {key, Lanes::select(key == other.key, other.number, one.number)};
  }

  Cell next_{splat(0), splat(0)};
  Cell cells_[most_lane_hole];
};

}  // namespace

}  // namespace e2lab::kernels
