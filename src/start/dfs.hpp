#pragma once

#include "src/dfs/break_one.hpp"
#include "src/start/greedy.hpp"

namespace e2lab {

class DfsStart {
 public:
  static const OperatorInfo& info() {
    static OperatorInfo info{
        .name = "dfs",
        .about = "the depth-first search break-1, then greedy",
        .parameters = {{"nodes",
                        "placements to try; 0 is 7 for each iteration, or a third of the time",
                        Parameter::whole,
                        0,
                        0,
                        1e15,
                        {},
                        Parameter::Zero::follows_budget}},
        .shorten = [](Choice& choice) { return choice.cap("nodes", 200'000); }};
    return info;
  }
  explicit DfsStart(const Choice& choice)
      : nodes_(static_cast<std::uint64_t>(choice.real("nodes"))) {}

  [[nodiscard]] Opening open(Context& context) const {
    BreakOneSearch search(context.puzzle, context.rules, context.kernels);
    const Clock::Work work = [&](std::uint64_t nodes) { return search.search(nodes); };
    if (nodes_ == 0 && context.budget.timed()) {
      context.clock.work_until(context.budget.seconds / (context.loops ? 3 : 1), work);
    } else {
      context.clock.work_for(nodes_ > 0 ? nodes_ : nodes_an_iteration * context.budget.iterations,
                             work);
    }
    return GreedyStart::complete(context, search.best_board());
  }

 private:
  static constexpr std::uint64_t nodes_an_iteration = 7;

  std::uint64_t nodes_;
};

}  // namespace e2lab
