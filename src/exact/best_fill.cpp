#include "src/exact/bounded_tree.hpp"

namespace e2lab {

BestFill best_fill(const Region& region, int most_breaks, std::uint64_t most_nodes,
                   const Stop& stop) {
  BestFill fill;
  const auto spent = [&](std::uint64_t more) {
    return fill.nodes + more >= most_nodes || stop.requested();
  };
  const std::vector<Scheme> schemes = most_breaks < 0 ? std::vector<Scheme>() : schemes_for(region);
  for (int allowance = 0; allowance <= most_breaks; ++allowance) {
    for (const Scheme& scheme : schemes) {
      if (spent(0)) return fill;
      const std::unique_ptr<Tree> tree = bounded_tree(region, scheme, allowance);
      if (!tree) continue;
      const auto keep = [&](std::span<const Code> path, int /*breaks*/) {
        fill.board = region.with(scheme.order, path);
        return false;
      };
      const Tree::Walked walked = tree->walk(Paths::root(), region.size(), keep, spent);
      fill.nodes += walked.nodes;
      fill.settled = fill.board.has_value();
      if (!walked.whole) return fill;
    }
  }
  fill.settled = true;
  return fill;
}

}  // namespace e2lab
