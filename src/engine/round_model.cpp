#include "src/engine/round_model.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace e2lab {
namespace {

/// The share of the trials' distance from the bound that width can win, as 1 / ln(width) goes to 0.
constexpr double share_to_win = 0.38;
constexpr double spread_exponent = 1.4;
constexpr double best_distance_below_target = 1.2;
/// Whole scores that are all equal show no spread, which does not mean that there is none.
constexpr double least_spread = 0.35;
/// The rule for the mean is off by about this share of the gain that it predicts.
constexpr double rule_error = 0.15;

double log_of(std::size_t width) { return std::log(std::max(8.0, static_cast<double>(width))); }

/// A narrow round is the best of few boards, and its high scores are rarer than Gumbel's curve
/// says.
double tail_shortness(std::size_t width) {
  return std::clamp(9.7 / log_of(width) - 0.77, 0.0, 1.0);
}

}  // namespace

double normal_above(double deviations) { return std::erfc(deviations / std::numbers::sqrt2) / 2; }

double gumbel_above(double deviations) {
  const double scales = deviations * std::numbers::pi / std::sqrt(6.0) + std::numbers::egamma;
  return -std::expm1(-std::exp(-scales));
}

double unrounded_spread(double variance) {
  // The rounding alone adds a twelfth to the variance.
  return std::sqrt(std::max(variance - 1.0 / 12, least_spread * least_spread));
}

RoundModel::RoundModel(std::span<const int> scores, int bound, std::size_t trial_width)
    : bound_(bound), trial_width_(trial_width) {
  const auto count = static_cast<double>(scores.size());
  trial_mean_ = std::accumulate(scores.begin(), scores.end(), 0.0) / count;
  double squares = 0;
  for (const int score : scores) squares += std::pow(score - trial_mean_, 2);
  trial_spread_ = unrounded_spread(squares / (count - 1));
}

double RoundModel::narrowness(std::size_t width) const {
  return log_of(trial_width_) / log_of(width);
}

double RoundModel::mean(std::size_t width) const {
  return bound_ - (bound_ - trial_mean_) * (1 - share_to_win * (1 - narrowness(width)));
}

double RoundModel::spread(std::size_t width) const {
  return trial_spread_ * std::pow(narrowness(width), spread_exponent);
}

std::size_t RoundModel::width_for(int target, std::size_t narrowest, std::size_t widest) const {
  while (widest > narrowest && mean(widest / 2) >= target - best_distance_below_target) widest /= 2;
  return widest;
}

int RoundModel::quantile(double shortness, double share, std::size_t width, double rounds) const {
  const double error =
      std::hypot(trial_spread_ / std::sqrt(trials), rule_error * (mean(width) - trial_mean_));
  // Over the means that the rounds may truly have, in steps of half an error.
  const auto share_up_to = [&](int score) {
    double sum = 0;
    for (int step = -8; step <= 8; ++step) {
      const double weight = normal_above(step / 2.0 - 0.25) - normal_above(step / 2.0 + 0.25);
      const double deviations = (score + 0.5 - mean(width) - error * step / 2) / spread(width);
      const double above = std::pow(normal_above(deviations), shortness) *
                           std::pow(gumbel_above(deviations), 1 - shortness);
      sum += weight * std::pow(1 - above, rounds);
    }
    return sum;
  };
  int score = bound_;
  while (score > 0 && share_up_to(score - 1) >= share) --score;
  return score;
}

ExpectedBest RoundModel::best_of(std::size_t width, double fewest, double rounds,
                                 double most) const {
  return {quantile(tail_shortness(width), 0.5, width, rounds), quantile(1, 0.025, width, fewest),
          quantile(0, 0.975, width, most)};
}

}  // namespace e2lab
