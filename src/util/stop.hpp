#pragma once

#include <atomic>
#include <chrono>
#include <cmath>
#include <exception>

namespace e2lab {

/// The wall time since it was made.
class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count();
  }

 private:
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
};

/// Thrown out of a run that was stopped. Such a run has no result.
class Interrupted : public std::exception {};

/// The one way to end work early: a signal, a target, a time limit. Work polls it, so it needs no
/// thread of its own.
class Stop {
 public:
  /// It also comes when `outer` does, and after that many seconds.
  explicit Stop(const Stop* outer = nullptr, double seconds = INFINITY)
      : outer_(outer), seconds_(seconds) {}

  /// Safe in a signal handler.
  void request() { requested_ = true; }
  /// Moves the time limit, which counts from this object's making.
  void set_seconds(double seconds) { seconds_ = seconds; }

  [[nodiscard]] bool requested() const {
    return requested_ || (outer_ != nullptr && outer_->requested()) ||
           (seconds_ < INFINITY && age_.seconds() >= seconds_);
  }
  void throw_if_requested() const {
    if (requested()) throw Interrupted();
  }

 private:
  const Stop* outer_;
  std::atomic<double> seconds_;
  Stopwatch age_;
  std::atomic<bool> requested_ = false;
};

inline const Stop never_stop;

}  // namespace e2lab
