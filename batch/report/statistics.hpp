#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

// What cannot be known, such as the spread of one run, is NaN.

namespace e2lab {

class Moments {
 public:
  /// Passes over NaN.
  void add(double value);

  [[nodiscard]] std::uint64_t count() const { return count_; }
  [[nodiscard]] double sum() const { return sum_; }
  /// Of whole numbers, it is the same in any order.
  [[nodiscard]] double mean() const {
    return count_ > 0 ? sum_ / static_cast<double>(count_) : NAN;
  }
  /// The sample standard deviation.
  [[nodiscard]] double spread() const;
  /// Half the width of Student's 95% interval for the mean.
  [[nodiscard]] double margin() const;
  [[nodiscard]] double least() const { return least_; }
  [[nodiscard]] double most() const { return most_; }

 private:
  std::uint64_t count_ = 0;
  double sum_ = 0;
  double squares_ = 0;
  double least_ = NAN;
  double most_ = NAN;
};

struct Interval {
  double low;
  double high;
};

/// The 95% interval of a mean score, which cannot pass a perfect one.
inline Interval score_interval(double mean, const Moments& scores, double perfect) {
  return {std::max(mean - scores.margin(), 0.0), std::min(mean + scores.margin(), perfect)};
}

/// The differences between paired runs.
struct Paired {
  Moments difference;
  std::uint64_t wins = 0;
  std::uint64_t ties = 0;
  std::uint64_t losses = 0;

  void add(double value);
  [[nodiscard]] Interval interval() const {
    return {difference.mean() - difference.margin(), difference.mean() + difference.margin()};
  }
  /// Two-sided, by the paired t-test. Equal differences have no t, and take the sign test.
  [[nodiscard]] double p_value() const;
};

/// Holm's correction. NaN stays, and does not count as a comparison.
std::vector<double> holm(const std::vector<double>& p_values);

double median(std::vector<double> values);

}  // namespace e2lab
