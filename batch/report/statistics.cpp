#include "batch/report/statistics.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>

namespace e2lab {

void Moments::add(double value) {
  if (std::isnan(value)) return;
  const double step = count_ > 0 ? value - mean() : 0;
  sum_ += value;
  ++count_;
  squares_ += step * (value - mean());
  least_ = std::fmin(least_, value);
  most_ = std::fmax(most_, value);
}

double Moments::spread() const {
  return count_ > 1 ? std::sqrt(squares_ / static_cast<double>(count_ - 1)) : NAN;
}

double Moments::margin() const {
  if (count_ < 2) return NAN;
  const auto n = static_cast<double>(count_);
  return quantile(boost::math::students_t(n - 1), 0.975) * spread() / std::sqrt(n);
}

void Paired::add(double value) {
  difference.add(value);
  wins += value > 0 ? 1 : 0;
  ties += value == 0 ? 1 : 0;
  losses += value < 0 ? 1 : 0;
}

double Paired::p_value() const {
  if (difference.count() < 2) return NAN;
  const auto n = static_cast<double>(difference.count());
  if (difference.spread() == 0) return ties > 0 ? 1 : std::exp2(1 - n);
  const double t = std::abs(difference.mean()) / difference.spread() * std::sqrt(n);
  return 2 * cdf(complement(boost::math::students_t(n - 1), t));
}

std::vector<double> holm(const std::vector<double>& p_values) {
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < p_values.size(); ++i) {
    if (!std::isnan(p_values[i])) order.push_back(i);
  }
  std::ranges::sort(order, {}, [&](std::size_t i) { return p_values[i]; });
  std::vector<double> corrected = p_values;
  double floor = 0;
  for (std::size_t rank = 0; rank < order.size(); ++rank) {
    floor =
        std::clamp(p_values[order[rank]] * static_cast<double>(order.size() - rank), floor, 1.0);
    corrected[order[rank]] = floor;
  }
  return corrected;
}

double median(std::vector<double> values) {
  if (values.empty()) return NAN;
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace e2lab
