#pragma once

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <tuple>
#include <vector>

#include "batch/report/page.hpp"
#include "batch/report/statistics.hpp"

namespace e2lab {

enum class Scaling : std::uint8_t { tight, from_zero, logarithmic };

/// Maps values onto 0 to 100, between round ends.
class Scale {
 public:
  Scale(const Moments& seen, Scaling scaling) : logarithmic_(scaling == Scaling::logarithmic) {
    constexpr double most_steps = 5;
    const bool known = std::isfinite(seen.least()) && std::isfinite(seen.most());
    double least = known ? warped(seen.least()) : 0;
    double most = known ? warped(seen.most()) : 1;
    if (scaling == Scaling::from_zero)
      std::tie(least, most) = std::pair(std::min(least, 0.0), std::max(most, 0.0));
    const double rough = most - least > 1e-9 ? (most - least) / most_steps : 1;
    const double power = std::pow(10, std::floor(std::log10(rough)));
    for (const double multiple : {10, 5, 2, 1}) {
      if (multiple * power >= rough) step_ = multiple * power;
    }
    if (logarithmic_) step_ = std::ceil(rough);
    low_ = std::floor(least / step_ + 1e-9) * step_;
    high_ = std::max(std::ceil(most / step_ - 1e-9) * step_, low_ + step_);
  }

  double operator()(double value) const { return 100 * (warped(value) - low_) / (high_ - low_); }

  struct Tick {
    double value;
    std::string label;
  };
  /// Few enough for a phone.
  [[nodiscard]] std::vector<Tick> ticks() const {
    std::vector<Tick> all;
    for (int i = 0; low_ + i * step_ < high_ + step_ / 2; ++i) {
      const double at = std::round(low_ / step_ + i) * step_ + 0.0;
      const double value = logarithmic_ ? std::pow(10, at) : at;
      const bool rounds_well = value >= 1000 && (logarithmic_ || step_ >= value / 100);
      const double decimals = logarithmic_ ? -at : -std::floor(std::log10(step_) + 1e-9);
      all.push_back({value, rounds_well ? compact(value)
                            : logarithmic_ && decimals > 3
                                ? small_power(static_cast<int>(decimals))
                                : fixed(value, std::max(static_cast<int>(decimals), 0))});
    }
    return all;
  }

 private:
  static std::string small_power(int decimals) {
    constexpr std::array raised = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    std::string text = "10⁻";
    for (const char digit : std::to_string(decimals)) text += raised[digit - '0'];
    return text;
  }

  [[nodiscard]] double warped(double value) const {
    return logarithmic_ ? std::log10(value > 0 ? value : 1.0) : value;
  }

  bool logarithmic_;
  double step_ = 1;
  double low_ = 0;
  double high_ = 1;
};

}  // namespace e2lab
