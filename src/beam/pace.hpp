#pragma once

#include <algorithm>
#include <cstddef>

namespace e2lab {

/// Chooses each step's width so that a beam ends at a deadline.
class Pace {
 public:
  Pace(double now, double deadline) : last_time_(now), deadline_(deadline) {}

  /// `size` is the states that the last step left, and `steps` the work to come, in steps.
  std::size_t width(double now, std::size_t size, double steps) {
    constexpr double memory = 0.85;
    seconds_ = seconds_ * memory + (now - last_time_);
    states_ = states_ * memory + static_cast<double>(size);
    last_time_ = now;
    const double fits = (deadline_ - now) / steps * states_ / seconds_;
    return static_cast<std::size_t>(std::clamp(fits, 1.0, 1e9));
  }

 private:
  double last_time_;
  double deadline_;
  // A first guess, which the first few thousand states outweigh.
  double seconds_ = 2e-4;
  double states_ = 1000;
};

}  // namespace e2lab
