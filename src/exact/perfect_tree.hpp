#pragma once

#include "kernels/kernels.hpp"
#include "src/exact/perfect_plan.hpp"
#include "src/exact/tree.hpp"

namespace e2lab {

/// The fills without a break, under the legal rules. It goes depth first, but a batch of states at
/// a time, and meets the fills in the order in which a plain search would.
class PerfectTree : public Tree {
 public:
  PerfectTree(std::shared_ptr<const PerfectPlan> plan, const kernels::Kernels& kernels)
      : plan_(std::move(plan)), kernels_(kernels), levels_(plan_->order.size() + 1) {}

  [[nodiscard]] std::unique_ptr<Tree> copy() const override {
    return std::make_unique<PerfectTree>(plan_, kernels_);
  }
  [[nodiscard]] const std::vector<int>& order() const override { return plan_->order; }
  Walked walk(const Paths& starts, int length, const Visit& visit, const GiveUp& give_up) override;

 private:
  struct Level {
    Buffer<std::uint16_t> facing;
    Buffer<std::uint8_t> records;
    Buffer<std::uint32_t> origins;
    kernels::PerfectLayer layer{};
    int size = 0;
    int expanded = 0;
  };

  /// Gets its memory when it is first reached.
  Level& level(int depth);
  void trace(const Paths& starts, int depth, std::size_t state, std::vector<Code>& path) const;

  std::shared_ptr<const PerfectPlan> plan_;
  const kernels::Kernels& kernels_;
  std::vector<Level> levels_;
};

}  // namespace e2lab
