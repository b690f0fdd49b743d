#pragma once

#include "src/exact/perfect_plan.hpp"
#include "src/exact/tree.hpp"
#include "src/search/machine.hpp"

namespace e2lab {

/// The fills without a break, under the legal rules. It goes depth first, but a batch of states at
/// a time, and meets the fills in the order in which a plain search would.
class PerfectTree : public Tree {
 public:
  PerfectTree(std::shared_ptr<const PerfectPlan> plan, const Machine& machine)
      : plan_(std::move(plan)), machine_(machine), levels_(plan_->order.size() + 1) {
    while (batch_ > 1 && PerfectTree::bytes() > machine.memory()) batch_ /= 2;
  }

  [[nodiscard]] std::unique_ptr<Tree> copy() const override {
    return std::make_unique<PerfectTree>(plan_, machine_);
  }
  [[nodiscard]] std::size_t bytes() const override;
  [[nodiscard]] const std::vector<int>& order() const override { return plan_->order; }
  Walked walk(const Paths& starts, int length, const Visit& visit, const Poll& poll) override;

 private:
  struct Level {
    Buffer<std::uint16_t> facing;
    Buffer<std::uint8_t> records;
    Buffer<std::uint32_t> origins;
    kernels::PerfectLayer layer{};
    int size = 0;
    int expanded = 0;
  };

  [[nodiscard]] std::size_t room_at(int depth) const;

  /// Gets its memory when it is first reached.
  Level& level(int depth);
  void trace(const Paths& starts, int depth, std::size_t state, std::vector<Code>& path) const;

  std::shared_ptr<const PerfectPlan> plan_;
  Machine machine_;
  /// Enough to spread the cost of a step, and few enough for the busy levels to stay in the cache.
  int batch_ = 256;
  std::vector<Level> levels_;
};

}  // namespace e2lab
