#include "src/beam/frontier.hpp"

#include <algorithm>

namespace e2lab {
namespace {

/// Listed seams go to the last slots. The others take the rest in order: the side toward the next
/// cell, the other open sides, seams, and the rim.
CellKind kind_of(const std::array<CellKind::Side, 4>& role, const Sides& fixed, int toward_next) {
  const auto rank = [&](int side) {
    constexpr std::array ranks = {5, 2, 3, 1, 4};
    return std::pair(side == toward_next ? 0 : ranks[static_cast<std::size_t>(role[side])],
                     role[side] == CellKind::Side::listed ? -side : side);
  };
  CellKind kind{{0, 1, 2, 3}};
  std::ranges::sort(kind.side_of_slot, {}, rank);
  for (int slot = 0; slot < 4; ++slot) {
    kind.role[slot] = role[kind.side_of_slot[slot]];
    kind.fixed_colour[slot] = fixed[kind.side_of_slot[slot]];
  }
  return kind;
}

}  // namespace

Frontier::Frontier(const Puzzle& puzzle, const Board& start, const std::vector<int>& order)
    : steps_(static_cast<int>(order.size())) {
  const Grid grid = puzzle.grid;
  std::vector<int> empty = order;
  std::vector<int> depth_of(grid.cells(), -1);
  for (int depth = 0; depth < steps_; ++depth) depth_of[order[depth]] = depth;
  for (int cell = 0; cell < grid.cells(); ++cell) {
    if (start[cell] != no_piece || depth_of[cell] >= 0) continue;
    depth_of[cell] = static_cast<int>(empty.size());
    empty.push_back(cell);
  }

  for (const int place : empty) {
    Cell& cell = cells_.emplace_back();
    cell.outward = grid.outward_sides(place);
    for (int side = 0; side < 4; ++side) {
      const int other = grid.neighbour(place, side);
      const int depth = cell.neighbour[side] = other < 0 ? -1 : depth_of[other];
      if (other >= 0) cell.fixed_colour[side] = puzzle.sides(start[other])[opposite(side)];
      if (depth >= 0 && depth < std::min(depth_of[place], steps_))
        cell.varying.push_back({side, carried, depth});
    }
  }
  std::vector<int> vacant;
  for (int depth = 0; depth < steps_; ++depth) describe_step(depth, vacant);
}

void Frontier::describe_step(int depth, std::vector<int>& vacant) {
  using Side = CellKind::Side;
  Cell& cell = cells_[depth];
  const auto seam_beyond = [&](int side) {
    return std::ranges::find(cells_[cell.neighbour[side]].varying, opposite(side),
                             &Cell::Seam::side);
  };
  std::array<Side, 4> role{};
  int toward_next = -1;
  for (int side = 0; side < 4; ++side) {
    role[side] = (cell.outward >> side & 1) != 0 ? Side::outward
                 : cell.neighbour[side] < 0      ? Side::fixed
                                                 : Side::open;
    if (cell.neighbour[side] != depth + 1 || depth + 1 == steps_) continue;
    const auto seam = static_cast<int>(seam_beyond(side) - cells_[depth + 1].varying.begin());
    if (seam < 2) std::tie(toward_next, cell.carried_seam) = std::pair(side, seam);
  }
  for (int listed = 0; const Cell::Seam& seam : cell.varying) {
    role[seam.side] = listed++ < 2 ? Side::listed : Side::unlisted;
    if (seam.at != carried) vacant.push_back(seam.at);
  }
  cell.kind = kind_of(role, cell.fixed_colour, toward_next);

  for (int slot = 0; slot < 4 && cell.kind.role[slot] == Side::open; ++slot) {
    const int side = cell.kind.side_of_slot[slot];
    if (side == toward_next) continue;
    if (vacant.empty()) vacant.push_back(bytes_++);
    cell.store_at[slot] = seam_beyond(side)->at = vacant.back();
    vacant.pop_back();
  }
}

}  // namespace e2lab
