#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <exception>
#include <functional>
#include <optional>
#include <vector>

namespace e2lab {

/// Thrown out of a run that was asked to stop. Such a run has no result.
class Interrupted : public std::exception {};

/// The decisions that a run took by looking at the time, in order. They are all that a replay
/// needs to repeat a timed run exactly.
using Tape = std::vector<std::uint64_t>;

/// A run's only view of time and of the stop flag.
class Clock {
 public:
  /// Does up to that many units of work; false once there is none left.
  using Work = std::function<bool(std::uint64_t units)>;

  /// With `replay`, decisions come from that tape and not from the time.
  explicit Clock(const std::atomic<bool>* stop = nullptr, std::optional<Tape> replay = {})
      : stop_(stop), replay_(std::move(replay)) {}

  /// The run's own time: the wall time, or its share of that while it shares a core.
  [[nodiscard]] double seconds() const;
  /// From now on, counts this part of the wall time.
  void set_share(double share);
  [[nodiscard]] bool stop_requested() const { return stop_ != nullptr && *stop_; }
  void throw_if_stopped() const;
  [[nodiscard]] bool replaying() const { return replay_.has_value(); }
  /// Whether the run being repeated took more decisions than this one has so far.
  [[nodiscard]] bool decisions_left() const { return replay_ && tape_.size() < replay_->size(); }
  [[nodiscard]] const Tape& tape() const { return tape_; }

  /// Records `value` and returns it; in a replay, returns what was recorded in its place.
  std::uint64_t decide(std::uint64_t value);

  /// Both work in slices of about a millisecond, and return false once the work has run out.
  bool work_for(std::uint64_t units, const Work& work);
  bool work_until(double deadline, const Work& work);

  /// Forgets the slice length, before work whose units cost something else.
  void begin_stage() { slice_ = 1; }

 private:
  bool work_slice(std::uint64_t units, double target_seconds, const Work& work);

  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  double earlier_seconds_ = 0;
  double share_ = 1;
  const std::atomic<bool>* stop_;
  std::optional<Tape> replay_;
  Tape tape_;
  std::uint64_t slice_ = 1;
};

}  // namespace e2lab
