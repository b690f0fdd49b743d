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
template <class Lanes, RefillMode Mode, bool Shaped>
class LaneRefill {
 public:
  LaneRefill(const HoleBatch& batch, const LaneHoles<Lanes>& holes, LaneFills& fills)
      : holes_(holes),
        fills_(fills),
        longest_(batch.longest),
        shortest_(holes.shortest()),
        size_(holes.size()),
        steps_{splat(-batch.width), splat(1), splat(batch.width), splat(-1)} {}

  void run() {
    for (int place = 0; place < longest_; ++place) {
      unpack(place);
      find_neighbours(place);
    }
    if constexpr (jitters) draw_jitter();
    pieces_.end_list(longest_);
    Vector lost = splat(0);
    for (int place = 0; place < longest_; ++place) lost = lost + lift(place);
    Lanes::store(fills_.lost, lost);
    places_[longest_] = places_[0];  // `look_up` reads in pairs
    for (int last = longest_ - 1; last >= 0; --last) fill(last);
    fills_.steps = longest_;
    Lanes::store(fills_.made, made_);
    Lanes::store(fills_.moved, moved_);
  }

 private:
  using Vector = typename Lanes::Vector;
  static constexpr bool jitters = Mode == RefillMode::jitter;
  static constexpr bool in_order = Mode == RefillMode::in_order;
  static constexpr int room = jitters ? most_lane_jitter_hole : most_lane_hole;
  using Pieces = LanePieces<Lanes, room, jitters, Shaped>;

  /// A cell, and the second half of its word.
  struct Cell {
    Vector number;
    Vector facing[4];
  };
  /// A place of the hole as it was lifted.
  struct Place {
    Cell cell;
    Vector shown[4];
    /// The sides with a neighbour in the hole: bits 0 to 3 of the first for an earlier neighbour,
    /// and bits 4 to 7 of the second for a later one.
    Vector by_earlier;
    Vector by_later;
  };
  /// A cell that has been filled.
  struct Filled {
    Vector number;
    Vector shown[4];
  };

  /// Leaves a side's colour and its outward bit, with which it equals no side of a piece.
  static constexpr int without_turns = word_colour | word_outward;

  static Vector splat(int value) { return Lanes::splat(value); }
  template <class Mask>
  static Vector ones_if(Mask mask) {
    return Lanes::set_if(mask, splat(0));
  }
  static auto is_outward(Vector facing) {
    return (facing & splat(without_turns)) > splat(word_colour);
  }
  static auto top_bit(Vector byte) { return splat(0) > byte; }

  /// All ones in the lanes whose hole has a cell at `place`.
  [[nodiscard]] Vector plays(int place) const { return ones_if(size_ > Lanes::number(place)); }

  void unpack(int place) {
    Vector bytes[8];
    holes_.planes_at(place, bytes);
    Place& own = places_[place];
    own.cell.number = (Lanes::shift_right(bytes[0], 6) & splat(0x03)) |
                      (Lanes::shift_right(bytes[1], 4) & splat(0x0C)) |
                      (Lanes::shift_right(bytes[2], 2) & splat(0x30)) | (bytes[3] & splat(0xC0));
    for (int side = 0; side < 4; ++side) {
      const Vector colour = bytes[side] & splat(word_colour);
      // An empty neighbour shows 0, which grey must not match. `Shaped` pieces see to that.
      own.shown[side] = Shaped ? colour : Lanes::set_if(colour == splat(0), colour);
      own.cell.facing[side] = bytes[4 + side];
    }
    Vector upright[4];
    rotate<Lanes>(own.shown, 1, top_bit(bytes[4]), top_bit(bytes[5]), upright);
    pieces_.add(place, upright, own.cell.number);
  }

  /// Finds the neighbours of a cell among the earlier ones, and tells those too. At the rim it may
  /// take a cell at the far edge for one, which clears only an outward side.
  void find_neighbours(int place) {
    Place* const own = places_ + place;
    Vector neighbours[4];
    for (int side = 0; side < 4; ++side) neighbours[side] = own->cell.number + steps_[side];
    const auto bits_of_side = [](int side) { return splat(1 << side | 0x10 << (side ^ 2)); };
    Vector found = splat(0);
    for (Place* other = places_; other != own; ++other) {
      const Vector number = other->cell.number;
      Vector bits = Lanes::add_if(number == neighbours[0], splat(0), bits_of_side(0));
      for (int side = 1; side < 4; ++side)
        bits = Lanes::select(number == neighbours[side], bits_of_side(side), bits);
      found = found | bits;
      other->by_later = other->by_later | bits;
    }
    own->by_earlier = found;
    own->by_later = splat(0);
  }

  /// Clears what faces a cell from inside the hole, and returns the matches that it answers for.
  Vector lift(int place) {
    Place& own = places_[place];
    const Vector inside = (own.by_earlier & splat(0x0F)) | (own.by_later & splat(0xF0));
    Vector lost = splat(0);
    Vector filled = splat(0);
    for (int side = 0; side < 4; ++side) {
      const Vector before = own.cell.facing[side];
      const Vector outside = ones_if((inside & splat(0x11 << side)) == splat(0));
      const Vector after = own.cell.facing[side] = before & (outside | splat(0xFF ^ word_colour));
      // A seam inside the hole counts for its left or upper cell alone.
      const Vector counted = side == 1 || side == 2 ? before : after;
      lost = Lanes::count_if(own.shown[side] == (counted & splat(without_turns)), lost);
      filled = filled - (outside & ones_if((counted & splat(word_outward)) == splat(0)));
    }
    if constexpr (!in_order) cells_.add(place, own.cell.number, filled);
    return lost & plays(place);
  }

  void draw_jitter() {
    for (int step = 0; step < longest_; step += 8) {
      for (int pair = 0; 2 * pair < longest_; ++pair) {
        Vector bytes[8];
        holes_.jitter_planes(jitter_offset(step, pair), bytes);
        // The bits are drawn by rotation, and used by turns from upright.
        for (int place = 2 * pair; place < 2 * pair + 2 && place < longest_; ++place) {
          const Vector* facing = places_[place].cell.facing;
          rotate<Lanes>(
              bytes + place % 2 * 4, 1, top_bit(facing[2]), top_bit(facing[3]),
              step == 0 ? pieces_.planes_of(place) + Pieces::jitter : later_jitter_[place]);
        }
      }
    }
  }

  /// Gives the listed pieces their second bytes of jitter, in the lanes that are at their ninth
  /// step.
  void renew_jitter(int last) {
    const auto ninth = size_ == Lanes::number(last + 9);
    for (int listed = 0; listed <= last + 1; ++listed) {
      Vector* planes = pieces_.planes_of(listed);
      Vector later[4] = {splat(0), splat(0), splat(0), splat(0)};
      // Downward, as the places past a hole's end repeat its first cell.
      for (int place = longest_ - 1; place >= 0; --place) {
        const auto here = places_[place].cell.number == planes[Pieces::home];
        for (int k = 0; k < 4; ++k)
          later[k] = Lanes::select(here, later_jitter_[place][k], later[k]);
      }
      for (int k = 0; k < 4; ++k)
        planes[Pieces::jitter + k] = Lanes::select(ninth, later[k], planes[Pieces::jitter + k]);
    }
    step_bit_ = Lanes::count_if(ninth, step_bit_);
  }

  /// The cell with that number.
  [[nodiscard]] Cell look_up(Vector number) const {
    Cell cell = places_[0].cell;
    for (const Place *pair = places_ + 1, *end = places_ + longest_; pair < end; pair += 2) {
      for (const Place* place : {pair, pair + 1}) {
        const auto here = place->cell.number == number;
        for (int side = 0; side < 4; ++side)
          cell.facing[side] = Lanes::select(here, place->cell.facing[side], cell.facing[side]);
      }
    }
    cell.number = number;
    return cell;
  }

  /// The cell that has `last` more after it in its hole. Holes of one size have it at one place.
  [[nodiscard]] Cell next_in_order(int last) const {
    Cell cell = places_[longest_ - 1 - last].cell;
    for (int size = longest_ - 1; size > last && size >= shortest_; --size) {
      const auto here = size_ == Lanes::number(size);
      const Cell& other = places_[size - 1 - last].cell;
      cell.number = Lanes::select(here, other.number, cell.number);
      for (int side = 0; side < 4; ++side)
        cell.facing[side] = Lanes::select(here, other.facing[side], cell.facing[side]);
    }
    return cell;
  }

  void fill(int last) {
    const Vector playing = plays(last);
    const Cell cell = in_order ? next_in_order(last) : look_up(cells_.next());
    typename Pieces::Demand demand;
    demand.old_turns = Lanes::add_if(top_bit(cell.facing[1]),
                                     Lanes::count_if(top_bit(cell.facing[0]), splat(0)), splat(2));
    Vector outward[4];
    Vector neighbours[4];
    for (int side = 0; side < 4; ++side) {
      demand.facing[side] = cell.facing[side] & splat(without_turns);
      outward[side] = ones_if(is_outward(cell.facing[side]));
      // Beyond the rim it takes its own number, which no other cell of the hole has.
      neighbours[side] = cell.number + (steps_[side] & (outward[side] ^ splat(-1)));
    }
    demand.on_rim = (outward[0] | outward[2]) | (outward[1] | outward[3]);
    demand.in_corner = (outward[0] | outward[2]) & (outward[1] | outward[3]);
    if constexpr (!in_order) cells_.take(last, playing, neighbours);
    // From the first step on, as a lane that sat one out has some open cell there.
    Filled* const own = filled_ + (longest_ - 1 - last);
    for (const Filled* earlier = filled_; earlier != own; ++earlier) {
      for (int side = 0; side < 4; ++side) {
        demand.facing[side] = Lanes::select(earlier->number == neighbours[side],
                                            earlier->shown[side ^ 2], demand.facing[side]);
      }
    }
    if constexpr (jitters) {
      step_bit_ = Lanes::count_if(size_ == Lanes::number(last + 1), step_bit_ + step_bit_);
      if (last + 9 <= longest_ && last + 9 >= shortest_) renew_jitter(last);
      demand.step_bit = step_bit_;
    }

    auto fit = pieces_.take(last, playing, demand);
    made_ = made_ + (fit.matches & playing);
    // A lane that sits out shows an empty cell, and grey shows what no piece has.
    for (int side = 0; side < 4; ++side) {
      fit.piece.plane[side] = (fit.piece.plane[side] & (playing & splat(without_turns)));
    }
    own->number = cell.number;
    rotate<Lanes>(fit.piece.plane, 3, (fit.turns & splat(1)) == splat(1), fit.turns > splat(1),
                  own->shown);
    const Vector from = fit.piece.plane[Pieces::home];
    report(last, cell.number, from, fit.turns,
           ((from ^ cell.number) | (fit.turns ^ demand.old_turns)) & playing);
  }

  void report(int step, Vector to, Vector from, Vector turns, Vector moved) {
    Lanes::store(fills_.step[step].to, to);
    Lanes::store(fills_.step[step].from, from);
    Lanes::store(fills_.step[step].turns, turns);
    moved_ = moved_ | moved;
    moves_ = Lanes::count_if(moved == splat(0), moves_ + moves_);
    if (step % 8 == 0) Lanes::store(fills_.moves[step / 8], moves_ ^ splat(-1));
  }

  const LaneHoles<Lanes>& holes_;
  LaneFills& fills_;
  const int longest_;
  const int shortest_;
  const Vector size_;
  const Vector steps_[4];  // from a cell's number to its neighbours'
  Vector made_ = splat(0);
  Vector moved_ = splat(0);
  Vector moves_ = splat(-1);  // a zero bit for each of the last eight steps that moved a piece
  Vector step_bit_ = splat(0);
  Place places_[room + 1];
  Filled filled_[room];
  Vector later_jitter_[most_lane_jitter_hole][4];  // by place, from the ninth step on
  LaneCells<Lanes> cells_;
  Pieces pieces_;
};

template <class Lanes, RefillMode Mode, bool Shaped>
[[gnu::flatten, gnu::noinline]] void refill_lanes_as(const HoleBatch& batch,
                                                     const LaneHoles<Lanes>& holes,
                                                     LaneFills& fills) {
  LaneRefill<Lanes, Mode, Shaped>(batch, holes, fills).run();
}

template <class Lanes, RefillMode Mode>
void refill_lanes_in(const HoleBatch& batch, LaneFills& fills) {
  const LaneHoles<Lanes> holes(batch);
  batch.shaped ? refill_lanes_as<Lanes, Mode, true>(batch, holes, fills)
               : refill_lanes_as<Lanes, Mode, false>(batch, holes, fills);
}

template <class Lanes>
void refill_lanes(const HoleBatch& batch, LaneFills& fills) {
  if (batch.mode == RefillMode::greedy)
    return refill_lanes_in<Lanes, RefillMode::greedy>(batch, fills);
  if (batch.mode == RefillMode::jitter)
    return refill_lanes_in<Lanes, RefillMode::jitter>(batch, fills);
  refill_lanes_in<Lanes, RefillMode::in_order>(batch, fills);
}

}  // namespace

}  // namespace e2lab::kernels
