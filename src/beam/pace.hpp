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
    last_width_ = std::min(states / cells, 1e9);
  }

  /// The width that the time allows for the next of the cells that are left.
  [[nodiscard]] std::size_t width(int cells) const {
    const double early_cells = std::max(0, cells - late_cells);
    const double shares = early_cells + late_share * (cells - early_cells + spare_cells);
    const double fits =
        (deadline_ - last_time_) / shares * (early_cells > 0 ? 1 : late_share) * states_ / seconds_;
    // A beam that is narrow for even one cell has lost its states for good.
    return static_cast<std::size_t>(
        std::clamp(fits, std::max(last_width_ * steepest_fall, least_width), 1e9));
  }

 private:
  /// The last cells cost more for each state, as most of their placements break a seam.
  static constexpr double spare_cells = 10;
  /// Width pays most in the cells where the breaks come, so each gets more time than earlier ones.
  static constexpr int late_cells = 64;
  static constexpr double late_share = 2.2;
  static constexpr double steepest_fall = 0.6;
  /// A narrower beam is hardly quicker, and far weaker.
  static constexpr double least_width = 32;

  double last_width_ = 0;
  double last_time_;
  double deadline_;
  // A first guess, which the first few thousand states outweigh.
  double seconds_ = 1e-4;
  double states_ = 1000;
};

}  // namespace e2lab
