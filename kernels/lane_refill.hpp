#pragma once

#include "kernels/lane_cells.hpp"
#include "kernels/lane_holes.hpp"
#include "kernels/lane_pieces.hpp"

namespace e2lab::kernels {
namespace {  // each instruction set needs its own copy

/// `plain_refill` for a hole in each lane, by compares and blends alone. `Lanes` is `ByteLanes`, or
/// the tests' emulation of it.
///
/// Lists shrink from their ends, so all lanes end together: a lane sits out the first steps until
/// the others' lists are as short as its own. Steps are numbered by the lists' last place.
template <class Lanes, bool Jitter, bool Shaped>
class LaneRefill {
 public:
  LaneRefill(const HoleBatch& batch, LaneFills& fills)
      : holes_(batch),
        fills_(fills),
        longest_(batch.longest),
        size_(holes_.size()),
        steps_{splat(-batch.width), splat(1), splat(batch.width), splat(-1)},
        cells_(batch.mode == RefillMode::in_order) {}

  void run() {
    for (int place = 0; place < longest_; ++place) {
      unpack(place);
      find_neighbours(place);
    }
    if constexpr (Jitter) draw_jitter();
    pieces_[longest_] = pieces_[0];
    Vector lost = splat(0);
    for (int place = 0; place < longest_; ++place) lost = lost + lift(place);
    Lanes::store(fills_.lost, lost);
    for (int last = longest_ - 1; last >= 0; --last) fill(last);
    fills_.steps = longest_;
    Lanes::store(fills_.made, made_);
    Lanes::store(fills_.moved, moved_);
  }

 private:
  using Vector = typename Lanes::Vector;
  static constexpr int room = Jitter ? most_lane_jitter_hole : most_lane_hole;
  using Pieces = LanePieces<Lanes, room, Jitter, Shaped>;

  static Vector splat(int value) { return Lanes::splat(value); }
  static auto is_outward(Vector facing) {
    return (facing & splat(word_outward)) == splat(word_outward);
  }
  static auto top_bit(Vector byte) { return splat(0) > byte; }

  /// All ones in the lanes whose hole has a cell at `place`.
  [[nodiscard]] Vector plays(int place) const {
    return Lanes::select(size_ > Lanes::number(place), splat(-1), splat(0));
  }

  /// Moves four planes by `first` places where `one` holds, and by two more where `two` does.
  template <class Mask>
  static void rotate(const Vector* planes, int first, Mask one, Mask two, Vector* rotated) {
    Vector once[4];
    for (int k = 0; k < 4; ++k) once[k] = Lanes::select(one, planes[(k + first) % 4], planes[k]);
    for (int k = 0; k < 4; ++k) rotated[k] = Lanes::select(two, once[(k + 2) % 4], once[k]);
  }

  void unpack(int place) {
    Vector bytes[8];
    holes_.planes_at(place, bytes);
    const Vector number = (Lanes::shift_right(bytes[0], 6) & splat(0x03)) |
                          (Lanes::shift_right(bytes[1], 4) & splat(0x0C)) |
                          (Lanes::shift_right(bytes[2], 2) & splat(0x30)) |
                          (bytes[3] & splat(0xC0));
    // Past its end, a hole repeats its first cell, so that no stray cell passes for one of its own.
    numbers_[place] =
        place == 0 ? number : Lanes::select(size_ > Lanes::number(place), number, numbers_[0]);
    pieces_[place].plane[Pieces::home] = number;
    for (int side = 0; side < 4; ++side) {
      const Vector own = bytes[side] & splat(word_colour);
      shown_[place][side] = Lanes::add_if(own == splat(0), own, splat(Pieces::grey));
      facing_[place][side] = bytes[4 + side];
    }
    rotate(shown_[place], 1, top_bit(bytes[4]), top_bit(bytes[5]), pieces_[place].plane);
  }

  /// Finds the neighbours of a cell among the earlier ones, and tells those too. At the rim it may
  /// take a cell at the far edge for one, which clears only an outward side.
  void find_neighbours(int place) {
    Vector neighbours[4];
    Vector inside[4];
    for (int side = 0; side < 4; ++side) {
      neighbours[side] = numbers_[place] + steps_[side];
      inside[side] = splat(0);
    }
#pragma GCC unroll 2
    for (int other = 0; other < place; ++other) {
      const Vector number = numbers_[other];
      for (int side = 0; side < 4; ++side) {
        const auto touches = number == neighbours[side];
        inside[side] = Lanes::set_if(touches, inside[side]);
        inside_[other][side ^ 2] = Lanes::set_if(touches, inside_[other][side ^ 2]);
      }
    }
    for (int side = 0; side < 4; ++side) inside_[place][side] = inside[side];
  }

  /// Clears what faces a cell from inside the hole, and returns the matches that it answers for.
  Vector lift(int place) {
    Vector lost = splat(0);
    Vector filled = splat(4);
    for (int side = 0; side < 4; ++side) {
      const Vector before = facing_[place][side];
      const Vector inside = inside_[place][side];
      const Vector after = facing_[place][side] = before ^ (before & inside & splat(word_colour));
      // A seam inside the hole counts for its left or upper cell alone.
      const Vector counted = side == 1 || side == 2 ? before : after;
      lost = Lanes::count_if(shown_[place][side] == (counted & splat(word_colour)), lost);
      filled = filled + Lanes::set_if(is_outward(before), inside);
    }
    cells_.add(place, numbers_[place], filled);
    return lost & plays(place);
  }

  void draw_jitter() {
    for (int step = 0; step < room; step += 8) {
      for (int pair = 0; 2 * pair < longest_; ++pair) {
        Vector bytes[8];
        holes_.jitter_planes(jitter_offset(step, pair), bytes);
        // The bits are drawn by rotation, and used by turns from upright.
        for (int place = 2 * pair; place < 2 * pair + 2 && place < longest_; ++place) {
          rotate(bytes + place % 2 * 4, 1, top_bit(facing_[place][2]), top_bit(facing_[place][3]),
                 pieces_[place].plane + Pieces::jitter + step / 2);
        }
      }
    }
  }

  void fill(int last) {
    const Vector playing = plays(last);
    const Vector number = cells_.next(last);
    Vector facing[4];
    for (int side = 0; side < 4; ++side) facing[side] = facing_[longest_ - 1][side];
#pragma GCC unroll 4
    for (int place = longest_ - 2; place >= 0; --place) {
      const auto here = numbers_[place] == number;
      for (int side = 0; side < 4; ++side)
        facing[side] = Lanes::select(here, facing_[place][side], facing[side]);
    }
    const Vector old_turns =
        Lanes::add_if(top_bit(facing[1]), Lanes::count_if(top_bit(facing[0]), splat(0)), splat(2));

    typename Pieces::Demand demand;
    Vector neighbours[4];
    for (int side = 0; side < 4; ++side) {
      // Beyond the rim it takes its own number, which no other cell of the hole has.
      neighbours[side] = Lanes::select(is_outward(facing[side]), number, number + steps_[side]);
      demand.outward[side] = Lanes::count_if(is_outward(facing[side]), splat(0));
      facing[side] = facing[side] & splat(word_colour);
    }
    cells_.take(last, playing, neighbours);
    // From the first step on, as a lane that sat one out has some cell's number there.
#pragma GCC unroll 2
    for (int step = longest_ - 1; step > last; --step) {
      const Vector earlier = Lanes::load(fills_.to[step]);
      for (int side = 0; side < 4; ++side)
        facing[side] =
            Lanes::select(earlier == neighbours[side], shown_[step][side ^ 2], facing[side]);
    }
    for (int side = 0; side < 4; ++side) demand.facing[side] = facing[side];
    if constexpr (Jitter) {
      demand.step_bit[1] = step_bit_[1] =
          Lanes::count_if(top_bit(step_bit_[0]), step_bit_[1] + step_bit_[1]);
      demand.step_bit[0] = step_bit_[0] =
          Lanes::count_if(size_ == Lanes::number(last + 1), step_bit_[0] + step_bit_[0]);
    }

    auto fit = pieces_.take(last, playing, demand);
    made_ = made_ + (fit.matches & playing);
    for (int side = 0; side < 4; ++side)
      fit.piece.plane[side] = fit.piece.plane[side] & (playing & splat(word_colour));
    rotate(fit.piece.plane, 3, (fit.turns & splat(1)) == splat(1), fit.turns > splat(1),
           shown_[last]);
    const Vector from = fit.piece.plane[Pieces::home];
    report(last, number, from, fit.turns, ((from ^ number) | (fit.turns ^ old_turns)) & playing);
  }

  void report(int step, Vector to, Vector from, Vector turns, Vector moved) {
    Lanes::store(fills_.to[step], to);
    Lanes::store(fills_.from[step], from);
    Lanes::store(fills_.turns[step], turns);
    moved_ = moved_ | moved;
    moves_ = Lanes::count_if(moved == splat(0), moves_ + moves_);
    if (step % 8 == 0) Lanes::store(fills_.moves[step / 8], moves_ ^ splat(-1));
  }

  const LaneHoles<Lanes> holes_;
  LaneFills& fills_;
  const int longest_;
  const Vector size_;
  const Vector steps_[4];  // from a cell's number to its neighbours'
  Vector made_ = splat(0);
  Vector moved_ = splat(0);
  Vector moves_ = splat(-1);  // a zero bit for each of the last eight steps that moved a piece
  Vector step_bit_[2] = {splat(0), splat(0)};
  // By place in the hole as it was lifted. Each step then reuses a row of `shown_` for its piece.
  Vector numbers_[room];
  Vector facing_[room][4];
  Vector shown_[room][4];
  Vector inside_[room][4];  // all ones where the neighbour is in the hole
  LaneCells<Lanes> cells_;
  Pieces pieces_;
};

template <class Lanes, bool Jitter, bool Shaped>
[[gnu::flatten, gnu::noinline]] void refill_lanes_as(const HoleBatch& batch, LaneFills& fills) {
  LaneRefill<Lanes, Jitter, Shaped>(batch, fills).run();
}

template <class Lanes>
void refill_lanes(const HoleBatch& batch, LaneFills& fills) {
  if (batch.mode == RefillMode::jitter) {
    batch.shaped ? refill_lanes_as<Lanes, true, true>(batch, fills)
                 : refill_lanes_as<Lanes, true, false>(batch, fills);
  } else {
    batch.shaped ? refill_lanes_as<Lanes, false, true>(batch, fills)
                 : refill_lanes_as<Lanes, false, false>(batch, fills);
  }
}

}  // namespace

}  // namespace e2lab::kernels
