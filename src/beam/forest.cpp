#include "src/beam/forest.hpp"

#include <algorithm>

namespace e2lab {
namespace {

/// What is known of a cell's sides.
LinkKind known_sides(const Frontier::Cell& cell, int filled) {
  LinkKind kind{.fixed_colour = cell.fixed_colour};
  for (int side = 0; side < 4; ++side) {
    const int other = cell.neighbour[side];
    kind.role[side] = (cell.outward >> side & 1) != 0 ? LinkKind::Side::outward
                      : other < 0                     ? LinkKind::Side::fixed
                      : other < filled                ? LinkKind::Side::varying
                                                      : LinkKind::Side::free;
  }
  return kind;
}

bool has(const LinkKind& kind, LinkKind::Side role) {
  return std::ranges::count(kind.role, role) > 0;
}

}  // namespace

std::vector<ForestCell> frontier_forest(const Frontier& frontier, int filled) {
  const std::vector<Frontier::Cell>& cells = frontier.cells();
  std::vector<ForestCell> forest;
  std::vector<bool> in_forest(cells.size());
  const auto has_room = [&] { return forest.size() < kernels::most_links; };

  const auto branch = [&](std::size_t at, std::size_t most_children) {
    for (int side = 0; side < 4 && has_room(); ++side) {
      ForestCell& parent = forest[at];
      const int depth = cells[parent.depth].neighbour[side];
      if (depth < filled || in_forest[depth]) continue;
      LinkKind kind = known_sides(cells[depth], filled);
      // A cell beside a given piece joins too, but no further ones by way of it: a kept part may
      // have a long border, whose far end says little.
      const bool joins =
          has(kind, LinkKind::Side::varying) ||
          (has(kind, LinkKind::Side::fixed) && (has(parent.kind, LinkKind::Side::varying) ||
                                                !has(parent.kind, LinkKind::Side::parent)));
      const int slot = parent.slot + static_cast<int>(parent.children.size());
      if (!joins || parent.children.size() == most_children ||
          slot == kernels::most_stacked_messages)
        continue;
      in_forest[depth] = true;
      kind.role[opposite(side)] = LinkKind::Side::parent;
      parent.kind.role[side] = LinkKind::Side::child;
      parent.children.push_back(static_cast<int>(forest.size()));
      forest.push_back({depth, kind, {}, slot});
    }
  };

  for (int depth = filled; depth < std::ssize(cells) && has_room(); ++depth) {
    const bool is_next = depth == filled && filled < frontier.steps();
    const auto placed = [&](int other) { return other >= 0 && other < filled; };
    if (in_forest[depth] || !(is_next || std::ranges::any_of(cells[depth].neighbour, placed)))
      continue;
    in_forest[depth] = true;
    // The messages for the next cell stay at the bottom of the stack.
    const std::size_t root = forest.size();
    forest.push_back(
        {depth, known_sides(cells[depth], filled), {}, is_next ? 0 : kernels::most_kept_messages});
    for (std::size_t at = root; at < forest.size(); ++at)
      branch(at, is_next && at == root ? kernels::most_kept_messages : 3);
  }
  return forest;
}

}  // namespace e2lab
