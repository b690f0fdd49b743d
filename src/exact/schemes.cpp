#include "src/exact/bounded_tree.hpp"

#include <algorithm>

namespace e2lab {
namespace {

using Cells = std::vector<int>;

/// Below this, more schemes repeat more work than they save.
constexpr std::size_t least_to_halve = 10;

/// Appends `cells`, each time the one that most sides hem in, and of those the one beside the
/// latest.
void append_tightly(const Region& region, Cells cells, Cells& order) {
  const Grid grid = region.puzzle->grid;
  std::vector<int> step_of(grid.cells());
  for (int depth = 0; depth < std::ssize(order); ++depth) step_of[order[depth]] = depth + 1;
  const auto tightness = [&](int cell) {
    int known = 0;
    int latest = 0;
    for (int side = 0; side < 4; ++side) {
      const int other = grid.neighbour(cell, side);
      known += other < 0 || region.board[other] != no_piece || step_of[other] > 0 ? 1 : 0;
      if (other >= 0) latest = std::max(latest, step_of[other]);
    }
    return std::pair(known, latest);
  };
  while (!cells.empty()) {
    const auto next = std::ranges::max_element(cells, {}, tightness);
    order.push_back(*next);
    step_of[*next] = static_cast<int>(order.size());
    cells.erase(next);
  }
}

std::vector<Scheme> schemes_within(const Region& region, Cells cells) {
  std::vector<Scheme> schemes;
  if (cells.size() < least_to_halve) {
    append_tightly(region, cells, schemes.emplace_back().order);
    return schemes;
  }
  const int width = region.puzzle->grid.width;
  const auto column = [&](int cell) { return cell % width; };
  std::ranges::sort(cells);
  const auto [left, right] = std::ranges::minmax(cells, {}, column);
  if (column(right) - column(left) > cells.back() / width - cells.front() / width)
    std::ranges::stable_sort(cells, {}, column);
  const auto middle = cells.begin() + std::ssize(cells) / 2;
  const std::array halves = {Cells(cells.begin(), middle), Cells(middle, cells.end())};
  for (int half = 0; half < 2; ++half) {
    for (Scheme& scheme : schemes_within(region, halves[half])) {
      scheme.halves.insert(scheme.halves.begin(),
                           {static_cast<int>(halves[half].size()), half == 1});
      append_tightly(region, halves[1 - half], scheme.order);
      schemes.push_back(std::move(scheme));
    }
  }
  return schemes;
}

}  // namespace

std::vector<int> Scheme::caps(int allowance) const {
  std::vector<int> most(order.size(), allowance);
  for (const Half& half : halves) {
    allowance = (allowance - (half.second ? 1 : 0)) >> 1;  // rounds down, also below zero
    std::fill_n(most.begin(), half.cells, allowance);
  }
  return most;
}

std::vector<Scheme> schemes_for(const Region& region) {
  return schemes_within(region, region.cells);
}

}  // namespace e2lab
