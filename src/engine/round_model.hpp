#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

namespace e2lab {

// The share of rounds that score more than their mean plus that many standard deviations, before
// scores are rounded.

/// A round's score is the best of many boards, so this is what to expect.
double gumbel_above(double deviations);
/// Its tail is shorter, as that of narrow rounds is. It gives the cautious end of an interval.
double normal_above(double deviations);

/// If more of the rounds are repeats, nothing is forecast.
inline constexpr double most_share_of_repeats = 0.1;

/// The standard deviation of scores before they were rounded, from the variance of the whole ones.
double unrounded_spread(double variance);

/// The best score of some rounds: its median, and its 95% interval.
struct ExpectedBest {
  /// If the rounds end with the first that meets a target. `of_one` is for a single round.
  [[nodiscard]] ExpectedBest until(int target, ExpectedBest of_one) const {
    return {std::min(score, std::max(target, of_one.score)),
            std::min(low, std::max(target, of_one.low)),
            std::min(high, std::max(target + 1, of_one.high))};
  }

  int score = 0;
  int low = 0;
  int high = 0;
};

/// What rounds of any width will score, judged by a few narrow ones. docs/hunt.md has the rules and
/// what they rest on.
class RoundModel {
 public:
  static constexpr std::size_t widest_trial = 1024;
  static constexpr int trials = 32;

  /// `scores` are those of the trials. No board scores more than `bound`.
  RoundModel(std::span<const int> scores, int bound, std::size_t trial_width = widest_trial);

  [[nodiscard]] double mean(std::size_t width) const;
  /// `widest`, or that power of two below it which finds the target most often for the work.
  [[nodiscard]] std::size_t width_for(int target, std::size_t narrowest, std::size_t widest) const;
  /// `fewest` and `most` allow for a processor on which other numbers of rounds fit.
  [[nodiscard]] ExpectedBest best_of(std::size_t width, double fewest, double rounds,
                                     double most) const;

 private:
  /// The standard deviation of a score, before it is rounded.
  [[nodiscard]] double spread(std::size_t width) const;
  /// The lowest score that the best of those rounds passes with a chance of at most 1 - `share`.
  /// `shortness` runs from 0 for Gumbel's tail to 1 for the normal one.
  [[nodiscard]] int quantile(double shortness, double share, std::size_t width,
                             double rounds) const;

  /// Falls from 1 at the trials' width.
  [[nodiscard]] double narrowness(std::size_t width) const;

  int bound_;
  std::size_t trial_width_;
  double trial_mean_;
  double trial_spread_;
};

}  // namespace e2lab
