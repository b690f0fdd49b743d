#include "batch/report/yield.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/math/special_functions/beta.hpp>
#include <cmath>
#include <numbers>

namespace e2lab {
namespace {

constexpr std::uint64_t fewest_rounds_to_extrapolate = 5;
constexpr double tail = 0.025;
constexpr double normal_quantile = 1.96;
/// Whole scores that are all equal show no spread, which does not mean that there is none.
constexpr double least_spread = 0.35;

double normal_above(double deviations) { return std::erfc(deviations / std::numbers::sqrt2) / 2; }

}  // namespace

void Yield::add(int score, double core_seconds) {
  ++counts_[score];
  scores_.add(score);
  core_seconds_ += core_seconds;
}

std::optional<Chance> Yield::chance(int score) const {
  std::uint64_t finds = 0;
  for (auto count = counts_.lower_bound(score); count != counts_.end(); ++count)
    finds += count->second;
  if (finds == 0 && rounds() < fewest_rounds_to_extrapolate) return std::nullopt;

  // The share of rounds that reach it, with the interval of Clopper and Pearson.
  const auto all = static_cast<double>(rounds());
  const auto hits = static_cast<double>(finds);
  double most = finds == rounds() ? 1 : boost::math::ibeta_inv(hits + 1, all - hits, 1 - tail);
  double share = hits / all;
  double least = finds == 0 ? 0 : boost::math::ibeta_inv(hits, all - hits + 1, tail);
  if (finds == 0) {
    // Scores as a normal curve, rounded; the rounding alone adds a twelfth to their variance.
    const double variance = scores_.spread() * scores_.spread() - 1.0 / 12;
    const double spread = std::sqrt(std::max(variance, least_spread * least_spread));
    const double deviations = (score - 0.5 - scores_.mean()) / spread;
    const double margin =
        normal_quantile * std::sqrt(1 / all + deviations * deviations / (2 * (all - 1)));
    most = std::min(most, normal_above(deviations - margin));
    share = std::min(normal_above(deviations), 1 / all);
    least = std::min(normal_above(deviations + margin), share);
  }
  const double a_round = core_seconds_ / all;
  return Chance{score, finds, a_round / share, a_round / std::max(most, share), a_round / least};
}

std::vector<Chance> Yield::chances(int count, int bound) const {
  std::vector<Chance> listed;
  if (counts_.empty()) return listed;
  for (int score = std::max(counts_.begin()->first, best() - count + 1);
       score <= std::min(best() + 1, bound); ++score) {
    if (const std::optional<Chance> known = chance(score)) listed.push_back(*known);
  }
  return listed;
}

std::string core_duration(double seconds) {
  constexpr double year = 365.25 * 86400;
  if (seconds >= 1000 * year) return "over 1000 core-years";
  const auto in = [&](double unit, std::string_view name) {
    const double count = seconds / unit;
    return count < 10 ? fmt::format("{:.2g} core-{}", count, name)
                      : fmt::format("{:.0f} core-{}", count, name);
  };
  if (seconds >= year) return in(year, "years");
  if (seconds >= 3600) return in(3600, "h");
  return seconds >= 120 ? in(60, "min") : in(1, "s");
}

std::string describe(const Chance& chance) {
  return fmt::format("{} ({} to {}){}", core_duration(chance.seconds),
                     core_duration(chance.seconds_low), core_duration(chance.seconds_high),
                     chance.extrapolated() ? ", extrapolated" : "");
}

}  // namespace e2lab
