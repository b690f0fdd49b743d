#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "batch/report/statistics.hpp"

namespace e2lab {

enum class Scaling : std::uint8_t { tight, from_zero, logarithmic };

/// Maps values onto 0 to 100, between round ends.
class Scale {
 public:
  Scale(const Moments& seen, Scaling scaling);

  double operator()(double value) const { return 100 * (warped(value) - low_) / (high_ - low_); }

  struct Tick {
    double value;
    std::string label;
  };
  /// Few enough for a phone.
  [[nodiscard]] std::vector<Tick> ticks() const;

 private:
  [[nodiscard]] double warped(double value) const {
    return logarithmic_ ? std::log10(value > 0 ? value : 1.0) : value;
  }

  bool logarithmic_;
  double step_ = 1;
  double low_ = 0;
  double high_ = 1;
};

}  // namespace e2lab
