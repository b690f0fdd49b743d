#include "src/beam/finish.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace e2lab {

ExactFinish::ExactFinish(const Puzzle& puzzle, std::span<const int> cells,
                         std::function<bool()> give_up)
    : puzzle_(puzzle), give_up_(std::move(give_up)) {
  for (std::size_t depth = 0; depth < cells.size(); ++depth) {
    Cell& cell = cells_.emplace_back(Cell{cells[depth], puzzle.grid.outward_sides(cells[depth])});
    for (int side = 0; side < 4; ++side) {
      cell.neighbour[side] = puzzle.grid.neighbour(cell.cell, side);
      const auto at =
          static_cast<std::size_t>(std::ranges::find(cells, cell.neighbour[side]) - cells.begin());
      cell.later[side] = at > depth && at < cells.size() ? static_cast<int>(at) : -1;
    }
  }
}

void ExactFinish::load(const Board& board) {
  pieces_ = puzzle_.unused_pieces(board);
  showing_ = {};
  shaped_ = {};
  surplus_ = {};
  for (int lane = 0; lane < 4 * std::ssize(pieces_); ++lane) {
    const Sides sides = sides_[lane] =
        turned(puzzle_.pieces[pieces_[piece_of(lane)]], rotation_of(lane));
    for (int side = 0; side < 4; ++side) showing_[side][sides[side]] |= Lanes{1} << lane;
    shaped_[grey_sides(sides)] |= Lanes{1} << lane;
    ++surplus_[sides[0]];
  }
  for (Cell& cell : cells_) {
    for (int side = 0; side < 4; ++side) {
      const int other = cell.neighbour[side];
      cell.facing[side] = other < 0 ? grey : puzzle_.sides(board[other])[opposite(side)];
      --surplus_[cell.facing[side]];
    }
  }
  // Grey takes no part: whatever is wanted of it, every candidate of the right shape passes.
  for (auto& by_colour : showing_) by_colour[grey] = ~Lanes{0};
}

inline void ExactFinish::move(Colour colour, int change, Shortage& shortage) {
  const int before = surplus_[colour];
  const int after = surplus_[colour] = before + change;
  shortage.open += std::max(-after, 0) - std::max(-before, 0);
  shortage.unpaired += std::max(-after, after & 1) - std::max(-before, before & 1);
}

inline void ExactFinish::try_lane(std::size_t depth, int lane, int breaks, Lanes unused,
                                  Shortage shortage) {
  const Cell& cell = cells_[depth];
  const Sides sides = sides_[lane];
  const auto shift = [&](int sign) {
    for (int side = 0; side < 4; ++side) {
      if (cell.later[side] >= 0) {
        move(sides[side], -2 * sign, shortage);
        cells_[cell.later[side]].facing[opposite(side)] = sign > 0 ? sides[side] : grey;
      } else if (sides[side] != cell.facing[side]) {
        move(sides[side], -sign, shortage);
        move(cell.facing[side], sign, shortage);
      }
    }
  };
  if (--nodes_ % 65536 == 0 && give_up_()) nodes_ = 0;
  lanes_[depth] = lane;
  shift(1);
  if (breaks + shortage.breaks() < limit_)
    descend(depth + 1, breaks, unused & ~(Lanes{15} << (lane & ~3)), shortage);
  shift(-1);
}

void ExactFinish::descend(std::size_t depth, int breaks, Lanes unused, Shortage shortage) {
  if (depth == cells_.size()) {
    limit_ = breaks;
    best_lanes_ = lanes_;
    return;
  }
  const Cell& cell = cells_[depth];
  // `within[n]`: the candidates that break at most n seams.
  std::array<Lanes, 5> within{};
  within.fill(unused & shaped_[cell.outward]);
  for (int side = 0; side < 4; ++side) {
    const Lanes matching = showing_[side][cell.facing[side]];
    for (int n = side; n >= 0; --n)
      within[n] = (within[n] & matching) | (n > 0 ? within[n - 1] : 0);
  }
  for (int cost = 0; cost <= 4 && breaks + cost < limit_; ++cost) {
    Lanes lanes = within[cost] & ~(cost > 0 ? within[cost - 1] : 0);
    for (; lanes != 0 && nodes_ > 0; lanes &= lanes - 1) {
      const auto low = static_cast<std::uint64_t>(lanes);
      const int lane = low != 0 ? std::countr_zero(low)
                                : 64 + std::countr_zero(static_cast<std::uint64_t>(lanes >> 64U));
      try_lane(depth, lane, breaks + cost, unused, shortage);
    }
  }
}

int ExactFinish::complete(Board& board, int limit, std::int64_t& nodes) {
  load(board);
  Shortage shortage{};
  for (int colour = 1; colour <= max_colour; ++colour)
    move(colour, std::exchange(surplus_[colour], 0), shortage);
  limit_ = limit;
  nodes_ = nodes;
  if (shortage.breaks() < limit) descend(0, 0, ~Lanes{0}, shortage);
  nodes = nodes_;
  for (std::size_t depth = 0; depth < cells_.size() && limit_ < limit; ++depth) {
    board[cells_[depth].cell] =
        code_of(pieces_[piece_of(best_lanes_[depth])], rotation_of(best_lanes_[depth]));
  }
  return limit_;
}

}  // namespace e2lab
