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

/// Falls from 1 at the trials' width.
double narrowness(std::size_t width) {
  return std::log(RoundModel::trial_width) / std::log(std::max(8.0, static_cast<double>(width)));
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

RoundModel::RoundModel(std::span<const int> scores, int bound) : bound_(bound) {
  const auto count = static_cast<double>(scores.size());
  trial_mean_ = std::accumulate(scores.begin(), scores.end(), 0.0) / count;
  double squares = 0;
  for (const int score : scores) squares += std::pow(score - trial_mean_, 2);
  trial_spread_ = unrounded_spread(squares / (count - 1));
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

int RoundModel::quantile(double (*share_above)(double), double share, std::size_t width,
                         double rounds) const {
  const double error =
      std::hypot(spread(trial_width) / std::sqrt(trials), rule_error * (mean(width) - trial_mean_));
  // Over the means that the rounds may truly have, in steps of half an error.
  const auto share_up_to = [&](int score) {
    double sum = 0;
    for (int step = -8; step <= 8; ++step) {
      const double weight = normal_above(step / 2.0 - 0.25) - normal_above(step / 2.0 + 0.25);
      const double above_mean = score + 0.5 - mean(width) - error * step / 2;
      sum += weight * std::pow(1 - share_above(above_mean / spread(width)), rounds);
    }
    return sum;
  };
  int score = bound_;
  while (score > 0 && share_up_to(score - 1) >= share) --score;
  return score;
}

ExpectedBest RoundModel::best_of(std::size_t width, double fewest, double rounds,
                                 double most) const {
  return {quantile(gumbel_above, 0.5, width, rounds), quantile(normal_above, 0.025, width, fewest),
          quantile(gumbel_above, 0.975, width, most)};
}

}  // namespace e2lab
