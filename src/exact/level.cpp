#include "src/exact/level.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "src/exact/bounded_tree.hpp"
#include "src/exact/perfect_tree.hpp"
#include "src/util/parallel.hpp"
#include "src/util/random.hpp"

namespace e2lab {
namespace {

constexpr double fewest_parts = 128;
constexpr double most_parts = 65536;
constexpr double nodes_a_part = 4e6;
constexpr double largest_estimate = 1e300;

/// A corner piece with no twin is in exactly one corner of each solution, whatever the turn.
std::vector<int> lone_corners(const Region& region) {
  const Puzzle& puzzle = *region.puzzle;
  std::vector<int> corners;
  for (int piece = 0; piece < region.size() && region.size() == puzzle.grid.cells(); ++piece) {
    const Sides& sides = puzzle.pieces[piece];
    if (std::ranges::count(sides, grey) == 2 &&
        std::ranges::count(puzzle.pieces, smallest_turn(sides), smallest_turn) == 1)
      corners.push_back(piece);
  }
  return corners;
}

/// The scans that may differ in cost, the likeliest to be cheap first.
std::vector<Scan> scans_of(const Region& region) {
  const Grid grid = region.puzzle->grid;
  const int across = grid.width > grid.height ? 4 : 0;
  std::vector<Scan> scans;
  for (const int corner : lone_corners(region)) {
    scans.push_back({across, corner});
    scans.push_back({across | 1, corner});
  }
  for (int turn = 0; turn < 8 && (scans.empty() || scans.front().corner < 0); ++turn)
    scans.push_back({turn ^ across});
  return scans;
}

std::unique_ptr<Tree> perfect_tree(const Region& region, Scan scan, const Machine& machine) {
  return std::make_unique<PerfectTree>(std::make_shared<PerfectPlan>(region, scan), machine);
}

/// The paths of the first length that has about `wanted`, or all the fills.
Paths top_of(Tree& tree, std::size_t wanted, std::uint64_t& nodes) {
  constexpr std::size_t leeway = 8;
  Paths top = Paths::root();
  while (top.count > 0 && top.count < wanted * 2 && top.length < tree.depth()) {
    Paths longer{top.length + 1};
    const auto add = [&](std::span<const Code> path, int /*breaks*/) {
      longer.add(path);
      return longer.count < wanted * leeway || top.count * leeway < wanted;
    };
    const Tree::Walked walked = tree.walk(top, longer.length, add, Tree::never);
    if (!walked.whole) break;
    nodes += walked.nodes;
    top = std::move(longer);
  }
  return top;
}

}  // namespace

Level::Level(const Region& region, int allowance, const Machine& machine)
    : region_(region), allowance_(allowance), machine_(machine) {
  if (allowance == 0) {
    size_ = estimate_size(*perfect_tree(region, scans_of(region).front(), machine), 64,
                          largest_estimate);
    return;
  }
  searchable_ = std::ssize(region.pieces) <= most_bounded_pieces;
  if (!searchable_) {
    size_.nodes = largest_estimate;
    return;
  }
  for (const Scheme& scheme : schemes_for(region)) {
    std::unique_ptr<Tree> tree = bounded_tree(region, scheme, allowance);
    if (!tree) continue;
    const bool hopeless = size_.nodes > hopeless_nodes;
    size_.nodes += tree_nodes_.emplace_back(
        hopeless ? hopeless_nodes : estimate_size(*tree, 8, hopeless_nodes).nodes);
    forest_.push_back(std::move(tree));
  }
}

std::size_t Level::at_once(std::size_t bytes_each) const {
  return std::clamp<std::size_t>(machine_.memory() / (bytes_each + 1), 1, machine_.threads);
}

std::size_t Level::most_walkers() const {
  std::size_t bytes = 0;
  for (const auto& tree : forest_) bytes += tree->bytes();
  return at_once(bytes);
}

void Level::plan() {
  if (std::exchange(planned_, true)) return;
  if (allowance_ == 0) return choose_scan();
  if (size_.nodes < 1e8 || size_.nodes > hopeless_nodes) return;
  for_each_chunk(forest_.size(), [&](std::size_t tree) {
    tree_nodes_[tree] = estimate_size(*forest_[tree], 32, hopeless_nodes).nodes;
  });
  size_.nodes = std::accumulate(tree_nodes_.begin(), tree_nodes_.end(), 0.0);
}

void Level::choose_scan() {
  const std::vector<Scan> scans = scans_of(region_);
  std::size_t chosen = 0;
  // Choosing is worth a small part of the search, and nothing if no scan could end.
  if (size_.nodes > 1e6 && size_.nodes < hopeless_nodes * 1e3) {
    std::size_t sample = 128;
    for (double enough = 4e10; sample < 2048 && size_.nodes > enough; enough *= 4) sample *= 2;
    std::vector<TreeSize> sizes(scans.size());
    const std::size_t workers = at_once(perfect_tree(region_, scans.front(), machine_)->bytes());
    for_each_chunk(workers, [&](std::size_t worker) {
      for (std::size_t i = worker; i < scans.size(); i += workers)
        sizes[i] =
            estimate_size(*perfect_tree(region_, scans[i], machine_), sample, largest_estimate);
    });
    chosen = std::ranges::min_element(sizes, {}, &TreeSize::nodes) - sizes.begin();
    size_ = sizes[chosen];
  }
  forest_.push_back(perfect_tree(region_, scans[chosen], machine_));
  tree_nodes_ = {size_.nodes};
  const Grid grid = region_.puzzle->grid;
  if (scans[chosen].corner >= 0) turns_ = grid.width == grid.height ? 4 : 2;
}

std::size_t Level::cut() {
  plan();
  // A power of two, which the last digits of the estimate cannot change.
  const auto wanted = static_cast<double>(std::bit_floor(
      static_cast<std::size_t>(std::clamp(size_.nodes / nodes_a_part, fewest_parts, most_parts))));
  for (std::size_t tree = 0; tree < forest_.size(); ++tree) {
    const double share = tree_nodes_[tree] / std::max(size_.nodes, 1.0);
    // A tree whose size the sample missed must still be shared among threads.
    const std::size_t own = std::bit_ceil(
        static_cast<std::size_t>(std::max(wanted * share * 0.75 + 1, fewest_parts / 2)));
    const Paths& top = tops_.emplace_back(top_of(*forest_[tree]->copy(), own, top_nodes_));
    const std::size_t count = std::clamp<std::size_t>(top.count, 1, own);
    for (std::size_t i = 0; i < count; ++i)
      parts_.push_back({tree, top.count * i / count, top.count * (i + 1) / count});
  }
  // In this order the first parts are a fair sample of all, and shards are even.
  Random(parts_.size()).shuffle(parts_);
  return parts_.size();
}

Level::Walker::Outcome Level::Walker::search(std::size_t part, const Found& found,
                                             const Tree::Poll& poll) {
  const auto [number, first, end] = level_.parts_[part];
  std::unique_ptr<Tree>& tree = trees_[number];
  if (!tree) tree = level_.forest_[number]->copy();
  const Paths& top = level_.tops_[number];
  Paths starts{top.length};
  for (std::size_t i = first; i < end; ++i) starts.add(top[i]);
  const Region& region = level_.region_;
  const Tree::Walked walked = tree->walk(
      starts, region.size(),
      [&](std::span<const Code> path, int /*breaks*/) {
        return found(region.with(tree->order(), path));
      },
      poll);
  return {walked.nodes + (part == 0 ? level_.top_nodes_ : 0), walked.whole,
          level_.allowance_ == 0 ? region.with(tree->order(), walked.deepest) : Board()};
}

}  // namespace e2lab
