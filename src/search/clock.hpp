#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "src/search/checkpoint.hpp"
#include "src/util/parallel.hpp"
#include "src/util/stop.hpp"

namespace e2lab {

/// The decisions that a run took by looking at the time, in order. They are all that a replay
/// needs to repeat a timed run exactly.
using Tape = std::vector<std::uint64_t>;

/// A run's only view of time and of being stopped.
class Clock {
 public:
  /// Does up to that many units of work; false once there is none left.
  using Work = std::function<bool(std::uint64_t units)>;

  /// With `replay`, decisions come from that tape and not from the time.
  explicit Clock(const Stop& stop, Time time = Time::wall, std::optional<Tape> replay = {})
      : stop_(stop), time_(time), replay_(std::move(replay)) {}

  /// The time that counts against the run's budget.
  [[nodiscard]] double seconds() const {
    return time_ == Time::wall ? wall_seconds() : cpu_seconds();
  }
  [[nodiscard]] Time time() const { return time_; }
  /// The run's wall time, or its share of that while it shares the lanes.
  [[nodiscard]] double wall_seconds() const { return earlier_seconds_ + share_ * wall_.seconds(); }
  /// Likewise its processor time, with that of the threads that helped it.
  [[nodiscard]] double cpu_seconds() const;
  /// From now on, counts this part of both times. It must be 0 while the run changes threads.
  void set_share(double share);
  /// Saves the processor time with a checkpoint, or goes on from the saved one.
  void transfer(const Transfer& move);

  [[nodiscard]] const Stop& stop() const { return stop_; }

  [[nodiscard]] bool replaying() const { return replay_.has_value(); }
  [[nodiscard]] const Tape& tape() const { return tape_; }

  /// Records `value` and returns it; in a replay, returns what was recorded in its place.
  std::uint64_t decide(std::uint64_t value);

  /// Both work in slices of about a millisecond, and return false once the work has run out.
  bool work_for(std::uint64_t units, const Work& work);
  bool work_until(double deadline, const Work& work);

  /// Forgets the slice length, before work whose units cost something else.
  void begin_other_work() { slice_ = 1; }

 private:
  bool work_slice(std::uint64_t units, double target_seconds, const Work& work);

  Stopwatch wall_;
  double earlier_seconds_ = 0;
  double cpu_mark_ = cpu_seconds_here();
  double earlier_cpu_seconds_ = 0;
  double share_ = 1;
  const Stop& stop_;
  Time time_;
  std::optional<Tape> replay_;
  Tape tape_;
  std::uint64_t slice_ = 1;
};

}  // namespace e2lab
