#include "src/exact/perfect_tree.hpp"

#include <algorithm>

namespace e2lab {
namespace {

/// Enough to spread the cost of a step, and few enough for the busy levels to stay in the cache.
constexpr int batch = 256;
constexpr std::uint64_t nodes_between_polls = 1U << 16U;

}  // namespace

PerfectTree::Level& PerfectTree::level(int depth) {
  Level& at = levels_[depth];
  if (at.layer.records != nullptr) return at;
  const std::size_t room =
      batch + (depth > 0 ? plan_->longest_list[depth - 1] : 0) + kernels::list_slack;
  at.facing = Buffer<std::uint16_t>(room);
  at.records = Buffer<std::uint8_t>(room * plan_->record_bytes);
  at.origins = Buffer<std::uint32_t>(room);
  at.layer = {at.facing.data(), at.records.data(), at.origins.data()};
  return at;
}

void PerfectTree::trace(const Paths& starts, int depth, std::size_t state,
                        std::vector<Code>& path) const {
  path.resize(depth);
  for (; depth > starts.length; --depth) {
    const std::uint32_t origin = levels_[depth].origins[state];
    path[depth - 1] = plan_->puzzle_code(origin & kernels::code_mask);
    state = origin >> kernels::code_bits;
  }
  std::ranges::copy(starts[levels_[depth].origins[state]], path.begin());
}

Tree::Walked PerfectTree::walk(const Paths& starts, int length, const Visit& visit,
                               const GiveUp& give_up) {
  Walked walked{.whole = false};
  std::vector<Code> path;
  std::uint64_t next_poll = nodes_between_polls;
  for (std::size_t start = 0; start < starts.count;) {
    Level& top = level(starts.length);
    for (top.size = top.expanded = 0; top.size < batch && start < starts.count;
         ++top.size, ++start) {
      plan_->follow(starts[start], top.layer, top.size);
      top.origins[top.size] = static_cast<std::uint32_t>(start);
    }
    for (int depth = starts.length; depth >= starts.length;) {
      Level& here = levels_[depth];
      if (here.expanded == here.size) {
        --depth;
        continue;
      }
      if (depth > std::ssize(walked.deepest)) trace(starts, depth, 0, walked.deepest);
      if (depth == length) {
        trace(starts, depth, here.expanded++, path);
        if (!visit(path, 0)) return walked;
        continue;
      }
      Level& next = level(depth + 1);
      next.expanded = 0;
      next.size = kernels_.perfect_step(plan_->steps[depth++], here.layer, here.expanded, here.size,
                                        batch, next.layer, walked.nodes);
      if (walked.nodes < next_poll) continue;
      if (give_up(walked.nodes)) return walked;
      next_poll = walked.nodes + nodes_between_polls;
    }
  }
  walked.whole = true;
  return walked;
}

}  // namespace e2lab
