#include "src/exact/perfect_tree.hpp"

#include <algorithm>

namespace e2lab {
namespace {

constexpr std::uint64_t nodes_between_polls = 1U << 16U;

}  // namespace

std::size_t PerfectTree::room_at(int depth) const {
  return batch_ + (depth > 0 ? plan_->longest_list[depth - 1] : 0) + kernels::list_slack;
}

std::size_t PerfectTree::bytes() const {
  std::size_t states = 0;
  for (int depth = 0; depth < std::ssize(levels_); ++depth) states += room_at(depth);
  return states * (plan_->record_bytes + sizeof(std::uint16_t) + sizeof(std::uint32_t));
}

PerfectTree::Level& PerfectTree::level(int depth) {
  Level& at = levels_[depth];
  if (at.layer.records != nullptr) return at;
  const std::size_t room = room_at(depth);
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
                               const Poll& poll) {
  Walked walked{.whole = false};
  std::vector<Code> path;
  std::uint64_t next_poll = nodes_between_polls;
  for (std::size_t start = 0; start < starts.count;) {
    Level& top = level(starts.length);
    for (top.size = top.expanded = 0; top.size < batch_ && start < starts.count;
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
      next.size = machine_.kernels->perfect_step(plan_->steps[depth++], here.layer, here.expanded,
                                                 here.size, batch_, next.layer, walked.nodes);
      if (walked.nodes < next_poll) continue;
      if (poll(walked.nodes)) return walked;
      next_poll = walked.nodes + nodes_between_polls;
    }
  }
  walked.whole = true;
  return walked;
}

}  // namespace e2lab
