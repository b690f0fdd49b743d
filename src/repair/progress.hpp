#pragma once

#include <variant>

namespace e2lab {

/// An operator that changes over a run does so in steps: it stays the same for each of this many
/// equal shares of the budget.
inline constexpr int progress_steps = 256;

/// How far a run has come.
struct Moment {
  int step = 0;
  int stalled = 0;  ///< the steps that have begun since the last new best

  /// From 0 to 1: the middle of the step.
  [[nodiscard]] constexpr double progress() const { return (step + 0.5) / progress_steps; }
  [[nodiscard]] constexpr double stall() const { return 1.0 * stalled / progress_steps; }
};

/// Tells whichever operator an axis holds, if that one cares.
template <class AxisVariant>
void tell_moment(AxisVariant& axis, Moment moment) {
  std::visit(
      [&](auto& op) {
        if constexpr (requires { op.set_moment(moment); }) op.set_moment(moment);
      },
      axis);
}

}  // namespace e2lab
