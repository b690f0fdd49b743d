#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "batch/report/statistics.hpp"

namespace e2lab {

/// How often rounds reach a score or better.
struct Chance {
  int score = 0;
  std::uint64_t finds = 0;
  /// The expected core-seconds for a find, and their 95% interval.
  double seconds = 0;
  double seconds_low = 0;
  double seconds_high = 0;

  /// No round has reached it, and the figures come from a curve through the lower scores.
  [[nodiscard]] bool extrapolated() const { return finds == 0; }
  [[nodiscard]] double finds_a_core_hour() const { return 3600 / seconds; }
};

/// What like rounds of a hunt have found for their work.
class Yield {
 public:
  void add(int score, double core_seconds);

  [[nodiscard]] std::uint64_t rounds() const { return scores_.count(); }
  [[nodiscard]] double core_seconds() const { return core_seconds_; }
  [[nodiscard]] double mean_score() const { return scores_.mean(); }
  /// 0 before the first round.
  [[nodiscard]] int best() const { return counts_.empty() ? 0 : counts_.rbegin()->first; }

  /// Nothing for a score above the best, while there are too few rounds to extrapolate from.
  [[nodiscard]] std::optional<Chance> chance(int score) const;
  /// Of the `count` highest scores up to the best, and then of the next, if it is within `bound`.
  [[nodiscard]] std::vector<Chance> chances(int count, int bound) const;

 private:
  std::map<int, std::uint64_t> counts_;
  Moments scores_;
  double core_seconds_ = 0;
};

/// "2.1 core-h (1.3 core-h to 4.0 core-h), extrapolated".
std::string describe(const Chance& chance);
/// "40 core-s", "2.1 core-h", "3.0 core-years".
std::string core_duration(double seconds);

}  // namespace e2lab
