#pragma once

#include <variant>

namespace e2lab {

/// An operator that changes over a run does so in steps: it stays the same for each of this many
/// equal shares of the budget.
inline constexpr int run_stages = 256;

/// From 0 to 1: the middle of that stage.
constexpr double progress_at(int stage) { return (stage + 0.5) / run_stages; }

/// Tells whichever operator an axis holds, if that one cares.
template <class AxisVariant>
void tell_stage(AxisVariant& axis, int stage) {
  std::visit(
      [&](auto& op) {
        if constexpr (requires { op.begin_stage(stage); }) op.begin_stage(stage);
      },
      axis);
}

}  // namespace e2lab
