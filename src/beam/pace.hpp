#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace e2lab {

/// Chooses the widths of a beam so that it ends at a deadline.
class Pace {
 public:
  Pace(double now, double deadline) : last_time_(now), deadline_(deadline) {}

  /// Notes that `cells` more were filled by `now`, with this many states in all.
  void record(double now, double states, int cells) {
    const double memory = std::pow(0.9, cells);
    seconds_ = seconds_ * memory + (now - last_time_);
    states_ = states_ * memory + states;
    last_time_ = now;
  }

  /// The mean width that the time allows for `steps` of work to come.
  [[nodiscard]] std::size_t width(double steps) const {
    const double fits = (deadline_ - last_time_) / steps * states_ / seconds_;
    return static_cast<std::size_t>(std::clamp(fits, 1.0, 1e9));
  }

 private:
  double last_time_;
  double deadline_;
  // A first guess, which the first few thousand states outweigh.
  double seconds_ = 1e-4;
  double states_ = 1000;
};

}  // namespace e2lab
