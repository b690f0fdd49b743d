#pragma once

#include "src/repair/accept/operators.hpp"
#include "src/repair/destroy/operators.hpp"
#include "src/repair/refill/operators.hpp"
#include "src/repair/restart/operators.hpp"

namespace e2lab {

/// A choice for each axis, in their order.
using Choices = std::span<const Choice>;

/// One run's repair loop, an iteration at a time. `Speculation` does several at once, with the same
/// results.
class RepairRun {
 public:
  RepairRun(Context& context, Choices choices, const Opening& opening);

  /// Allows that many more iterations.
  void allow(std::uint64_t iterations);
  /// Does iterations until it pauses.
  void iterate(Hole& hole);

  /// Whether it has done the iterations that it was allowed, or has ended.
  [[nodiscard]] bool paused() const { return result_.iterations == pause_at_; }
  /// Whether it has reached its target, or has stalled.
  [[nodiscard]] bool ended() const {
    return best_ >= target_ || result_.iterations - best_at_ >= stall_limit_;
  }
  /// 1, unless an operator changes over the run.
  [[nodiscard]] int steps() const { return steps_; }
  void begin_step(int step) { set_moment({step, moment_.stalled + step - moment_.step}); }

  [[nodiscard]] Context& context() const { return context_; }
  LoopResult take_result() { return std::move(result_); }

 private:
  friend class Speculation;

  /// The rest of an iteration, once it has its urn and the noise to draw from it.
  void refill(const Urn& urn, std::uint64_t noise, Hole& hole);
  /// Ends an iteration whose fill has been kept or dropped.
  void conclude(const Urn& urn, Outcome outcome);
  void note_best();
  void plan_pause();
  void set_moment(Moment moment);

  Context& context_;
  WorkBoard board_;
  Destroy destroy_;
  Repair repair_;
  Accept accept_;
  Restart restart_;
  const Random destroy_random_ = context_.stream(Axis::destroy);
  const Random repair_random_ = context_.stream(Axis::repair);
  const Random accept_random_ = context_.stream(Axis::accept);
  const Random restart_random_ = context_.stream(Axis::restart);

  std::uint64_t patience_;
  std::uint64_t stall_limit_;
  int steps_;
  Moment moment_;
  int target_;
  int best_ = 0;
  std::uint64_t best_at_ = 0;
  std::uint64_t allowed_until_ = 0;
  std::uint64_t pause_at_ = 0;
  std::uint64_t restart_at_ = 0;
  LoopResult result_;
};

}  // namespace e2lab
