#pragma once

#include <variant>

namespace e2lab {

/// An operator that changes over a run does so in steps: it stays the same for each of this many
/// equal shares of the budget.
inline constexpr int progress_steps = 256;

/// From 0 to 1: the middle of that step.
constexpr double progress_at(int step) { return (step + 0.5) / progress_steps; }

/// Tells whichever operator an axis holds, if that one cares.
template <class AxisVariant>
void tell_step(AxisVariant& axis, int step) {
  std::visit(
      [&](auto& op) {
        if constexpr (requires { op.begin_step(step); }) op.begin_step(step);
      },
      axis);
}

}  // namespace e2lab
