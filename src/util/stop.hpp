#pragma once

#include <atomic>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <exception>

#include "src/util/parallel.hpp"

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

enum class Time : std::uint8_t { wall, processor };

/// Thrown out of a run that was stopped. Such a run has no result.
class Interrupted : public std::exception {};

/// The one way to end work early: a signal, a target, a time limit. Work polls it, so it needs no
/// thread of its own.
class Stop {
 public:
  /// It also comes when `outer` does, and after that many seconds. Processor time is that of the
  /// thread that makes it, and no other may then poll it.
  explicit Stop(const Stop* outer = nullptr, double seconds = INFINITY, Time time = Time::wall)
      : outer_(outer),
        seconds_(seconds),
        cpu_began_(time == Time::processor ? cpu_seconds_here() : -INFINITY) {}

  /// Safe in a signal handler.
  void request() { requested_ = true; }
  /// Moves the time limit, which counts from this object's making.
  void set_seconds(double seconds) { seconds_ = seconds; }

  [[nodiscard]] bool requested() const {
    // The wall's clock is never behind the processor's, and is much quicker to read.
    return requested_ || (outer_ != nullptr && outer_->requested()) ||
           (seconds_ < INFINITY && age_.seconds() >= seconds_ &&
            cpu_seconds_here() - cpu_began_ >= seconds_);
  }
  void throw_if_requested() const {
    if (requested()) throw Interrupted();
  }

 private:
  const Stop* outer_;
  std::atomic<double> seconds_;
  Stopwatch age_;
  double cpu_began_;
  std::atomic<bool> requested_ = false;
};

inline const Stop never_stop;

}  // namespace e2lab
