#include "src/exact/bounded_tree.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "src/exact/shortage.hpp"

namespace e2lab {
namespace {

constexpr std::uint64_t slow_nodes_between_polls = 1024;

/// A lane is one rotation of one piece on offer, and a set of lanes takes `Words` words.
template <int Words>
class BoundedTree : public Tree {
 public:
  BoundedTree(const Region& region, const Scheme& scheme, int allowance)
      : order_(scheme.order),
        caps_(scheme.caps(allowance)),
        allowance_(allowance),
        all_pair_(region.rules == Rules::legal && region.pieces.size() == region.cells.size()),
        pieces_(region.pieces),
        cells_(order_.size()),
        path_(order_.size()) {
    tabulate_pieces(region);
    tabulate_cells(region);
    // Grey is never short.
    surplus_[grey] = 1 << 20;
    for (int colour = 1; colour <= max_colour; ++colour)
      root_.shortage.move(surplus_[colour], std::exchange(surplus_[colour], 0));
  }

  [[nodiscard]] std::unique_ptr<Tree> copy() const override {
    return std::make_unique<BoundedTree>(*this);
  }
  [[nodiscard]] std::size_t bytes() const override {
    return sizeof *this + fits_.size() * (sizeof(Fit) + sizeof(Link)) +
           cells_.size() * sizeof(Cell);
  }
  [[nodiscard]] const std::vector<int>& order() const override { return order_; }

  Walked walk(const Paths& starts, int length, const Visit& visit, const Poll& poll) override {
    walk_ = {length, &visit, &poll};
    bool whole = true;
    for (std::size_t start = 0; whole && start < starts.count; ++start) {
      const auto surplus = surplus_;
      State state = root_;
      for (int depth = 0; depth < starts.length; ++depth) {
        const int lane = lane_of(starts[start][depth]);
        for (const Lanes& within : fits_[cells_[depth].fit])
          state.breaks += (within[lane / 64] >> (lane % 64) & 1U) != 0 ? 0 : 1;
        shift(cells_[depth], lane, 1, state.shortage);
        take(depth, lane, state);
      }
      whole = descend(starts.length, state);
      surplus_ = surplus;
    }
    return {walk_.nodes, whole};
  }

 private:
  using Lanes = std::array<std::uint64_t, Words>;
  /// `[n]`: the lanes that break at most n of a cell's seams, of those that are known so far.
  using Fit = std::array<Lanes, 4>;

  struct State {
    Lanes offered{};
    Shortage shortage;
    int breaks = 0;
  };
  /// A placement narrows the fit of a later neighbour. Each narrowing has a fit of its own to write
  /// to, so that nothing needs undoing.
  struct Link {
    int side, later, from, to;
  };
  struct Watch {
    int fit, cap;
  };
  struct Cell {
    Lanes allowed{};
    int fit = 0;
    Sides facing{};  // grey where no piece is
    int later_sides = 0;
    std::vector<Link> links;
    std::vector<Watch> watched;  // the later cells that are hemmed in enough to force a break
  };

  static Fit narrowed(const Fit& fit, const Lanes& matching) {
    Fit narrow;
    for (int n = 0; n < 4; ++n) {
      for (int w = 0; w < Words; ++w)
        narrow[n][w] = (fit[n][w] & matching[w]) | (n > 0 ? fit[n - 1][w] : 0);
    }
    return narrow;
  }

  static int fewest_breaks(const Fit& fit, const Lanes& offered) {
    int fewest = 0;
    for (int n = 0; n < 3; ++n) {
      std::uint64_t any = 0;
      for (int w = 0; w < Words; ++w) any |= fit[n][w] & offered[w];
      fewest += any == 0 ? 1 : 0;
    }
    return fewest;
  }

  void tabulate_pieces(const Region& region) {
    const std::vector<int> twins = next_twins(*region.puzzle, pieces_);
    const auto flip = [](Lanes& lanes, int piece) {
      lanes[piece / 16] ^= std::uint64_t{15} << (piece % 16 * 4);
    };
    for (int piece = 0; piece < std::ssize(pieces_); ++piece) {
      flip(taking_[piece], piece);
      flip(root_.offered, piece);
      if (twins[piece] >= 0) {
        flip(taking_[piece], twins[piece]);
        flip(root_.offered, twins[piece]);
      }
      const Sides& base = region.puzzle->pieces[pieces_[piece]];
      for (const Colour colour : base) ++surplus_[colour];
      for (int lane = 4 * piece;
           rotation_of(lane) < distinct_rotations(base) && piece_of(lane) == piece; ++lane) {
        const Sides sides = sides_[lane] = turned(base, rotation_of(lane));
        const std::uint64_t bit = std::uint64_t{1} << (lane % 64);
        shaped_[region.rules == Rules::legal ? grey_sides(sides) : 0][lane / 64] |= bit;
        for (int side = 0; side < 4; ++side)
          showing_[side][sides[side]][lane / 64] |= sides[side] != grey ? bit : 0;
      }
    }
  }

  void tabulate_cells(const Region& region) {
    const Grid grid = region.puzzle->grid;
    std::vector<int> depth_of(grid.cells(), -1);
    std::vector<int> known(order_.size());
    for (int depth = 0; depth < std::ssize(order_); ++depth) {
      Cell& cell = cells_[depth];
      depth_of[order_[depth]] = cell.fit = depth;
      cell.allowed = shaped_[region.rules == Rules::legal ? grid.outward_sides(order_[depth]) : 0];
      Fit& fit = fits_.emplace_back(Fit{cell.allowed, cell.allowed, cell.allowed, cell.allowed});
      for (int side = 0; side < 4; ++side) {
        const int other = grid.neighbour(order_[depth], side);
        if (other >= 0 && region.board[other] == no_piece) continue;
        ++known[depth];
        if (other < 0) continue;
        cell.facing[side] = region.puzzle->sides(region.board[other])[opposite(side)];
        --surplus_[cell.facing[side]];
        fit = narrowed(fit, showing_[side][cell.facing[side]]);
      }
    }
    for (int depth = 0; depth < std::ssize(order_); ++depth) {
      Cell& cell = cells_[depth];
      for (int later = depth + 1; later < std::ssize(order_); ++later) {
        if (known[later] >= 2) cell.watched.push_back({cells_[later].fit, caps_[later]});
      }
      for (int side = 0; side < 4; ++side) {
        const int other = grid.neighbour(order_[depth], side);
        const int later = other < 0 ? -1 : depth_of[other];
        if (later <= depth) continue;
        const auto fit = static_cast<int>(fits_.size());
        fits_.emplace_back();
        cell.links.push_back({side, later, std::exchange(cells_[later].fit, fit), fit});
        cell.later_sides |= 1 << side;
        ++known[later];
      }
    }
  }

  [[nodiscard]] int lane_of(Code code) const {
    return code_of(static_cast<int>(std::ranges::find(pieces_, piece_of(code)) - pieces_.begin()),
                   rotation_of(code));
  }

  /// Moves the colours of a placement out of the pool, or with `sign` -1 back.
  [[gnu::always_inline]] void shift(const Cell& cell, int lane, int sign, Shortage& shortage) {
    const Sides sides = sides_[lane];
    for (int side = 0; side < 4; ++side) {
      if ((cell.later_sides >> side & 1) != 0) {
        shortage.move(surplus_[sides[side]], -2 * sign);
      } else if (sides[side] != cell.facing[side]) {
        shortage.move(surplus_[sides[side]], -sign);
        shortage.move(surplus_[cell.facing[side]], sign);
      }
    }
  }

  [[gnu::always_inline]] void take(int depth, int lane, State& state) {
    path_[depth] = code_of(pieces_[piece_of(lane)], rotation_of(lane));
    for (int w = 0; w < Words; ++w) state.offered[w] ^= taking_[piece_of(lane)][w];
    for (const Link& link : cells_[depth].links) {
      const Colour colour = cells_[link.later].facing[opposite(link.side)] =
          sides_[lane][link.side];
      fits_[link.to] = narrowed(fits_[link.from], showing_[opposite(link.side)][colour]);
    }
  }

  /// Both return false once the walk is over.
  [[gnu::always_inline]] bool try_lane(int depth, int lane, int cost, State state) {
    if (++walk_.nodes % slow_nodes_between_polls == 0 && (*walk_.poll)(walk_.nodes)) return false;
    state.breaks += cost;
    shift(cells_[depth], lane, 1, state.shortage);
    if (state.breaks + state.shortage.breaks(all_pair_) <= allowance_) {
      take(depth, lane, state);
      if (!descend(depth + 1, state)) return false;
    }
    shift(cells_[depth], lane, -1, state.shortage);
    return true;
  }

  bool descend(int depth, const State& state) {
    if (depth == walk_.length) return (*walk_.visit)(std::span(path_).first(depth), state.breaks);
    const Cell& cell = cells_[depth];
    const Fit& fit = fits_[cell.fit];
    const int least = fewest_breaks(fit, state.offered);
    int most = caps_[depth] - state.breaks;
    int forced = state.breaks;
    for (auto watch = cell.watched.begin(); watch != cell.watched.end() && least <= most; ++watch) {
      forced += fewest_breaks(fits_[watch->fit], state.offered);
      most = std::min(most, watch->cap - forced);
    }
    for (int cost = least; cost <= std::min(most, 4); ++cost) {
      for (int w = 0; w < Words; ++w) {
        std::uint64_t lanes = state.offered[w] & (cost < 4 ? fit[cost] : cell.allowed)[w];
        if (cost > 0) lanes &= ~fit[cost - 1][w];
        for (; lanes != 0; lanes &= lanes - 1) {
          if (!try_lane(depth, w * 64 + std::countr_zero(lanes), cost, state)) return false;
        }
      }
    }
    return true;
  }

  std::vector<int> order_;
  std::vector<int> caps_;
  int allowance_;
  bool all_pair_;
  std::vector<int> pieces_;
  std::vector<Cell> cells_;
  std::vector<Fit> fits_;
  std::vector<Code> path_;
  State root_;
  std::array<Sides, 64 * Words> sides_{};
  std::array<Lanes, 16 * Words>
      taking_{};  // by piece: its lanes, and those of the twin that it frees
  std::array<Lanes, 16> shaped_{};
  std::array<std::array<Lanes, max_colour + 1>, 4> showing_{};
  std::array<int, max_colour + 1> surplus_{};
  struct {
    int length;
    const Visit* visit;
    const Poll* poll;
    std::uint64_t nodes;
  } walk_{};
};

}  // namespace

std::unique_ptr<Tree> bounded_tree(const Region& region, const Scheme& scheme, int allowance) {
  if (!scheme.order.empty() && scheme.caps(allowance).front() < 0) return nullptr;
  const std::size_t pieces = region.pieces.size();
  if (pieces <= 16) return std::make_unique<BoundedTree<1>>(region, scheme, allowance);
  if (pieces <= 32) return std::make_unique<BoundedTree<2>>(region, scheme, allowance);
  if (pieces <= 64) return std::make_unique<BoundedTree<4>>(region, scheme, allowance);
  return std::make_unique<BoundedTree<most_bounded_pieces / 16>>(region, scheme, allowance);
}

}  // namespace e2lab
