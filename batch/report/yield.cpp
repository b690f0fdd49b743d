#include "batch/report/yield.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/math/special_functions/beta.hpp>
#include <cmath>

#include "batch/report/page.hpp"
#include "src/engine/round_model.hpp"
#include "src/util/random.hpp"

namespace e2lab {
namespace {

constexpr std::uint64_t fewest_rounds_to_extrapolate = 5;
constexpr double tail = 0.025;
constexpr double normal_quantile = 1.96;
/// Past this many boards, a hunt remembers only those that it may list, to keep its memory flat.
constexpr std::size_t most_low_boards = std::size_t{1} << 18U;

double deviations_to(int score, double mean, double variance) {
  return (score - 0.5 - mean) / unrounded_spread(variance);
}

}  // namespace

void Yield::add(int score, std::uint64_t board, double core_seconds) {
  ++rounds_;
  core_seconds_ += core_seconds;
  if (boards_.contains(board)) return;
  if (boards_.size() < most_low_boards || score > best() - scores_listed) boards_.insert(board);
  ++counts_[score];
  scores_.add(score);
}

void Yield::add(const Record& round, const Puzzle& puzzle) {
  const std::uint64_t board = hash_of(board_id(puzzle, round.board));
  if (round.found_nothing_new()) boards_.insert(board);
  add(round.score, board, round.core_seconds());
}

double Yield::extrapolated_share(int score) const {
  const auto all = static_cast<double>(rounds());
  // Rounds that have not yet met the next score show too little spread. Half a find makes up for
  // it.
  const double unseen = std::pow(best() + 1 - scores_.mean(), 2) / (2 * all);
  const double variance = std::pow(scores_.spread(), 2) + unseen;
  return std::min(gumbel_above(deviations_to(score, scores_.mean(), variance)), 1 / all);
}

bool Yield::repeats_itself() const {
  if (repeats() == 0) return false;
  const auto all = static_cast<double>(rounds());
  const double share = static_cast<double>(repeats()) / all;
  // n draws from a stock of N boards give about n * n / (2 N) repeats, as with birthdays.
  const double stock = all / (2 * share);
  return share > most_share_of_repeats || stock * extrapolated_share(best() + 1) < 1;
}

std::optional<Chance> Yield::chance(int score) const {
  std::uint64_t finds = 0;
  for (auto count = counts_.lower_bound(score); count != counts_.end(); ++count)
    finds += count->second;
  if (finds == 0 && (score > best() + furthest_forecast ||
                     rounds() < fewest_rounds_to_extrapolate || repeats_itself()))
    return std::nullopt;

  // The share of rounds that reach it, with the interval of Clopper and Pearson.
  const auto all = static_cast<double>(rounds());
  const auto hits = static_cast<double>(finds);
  double most = finds == rounds() ? 1 : boost::math::ibeta_inv(hits + 1, all - hits, 1 - tail);
  double share = hits / all;
  double least = finds == 0 ? 0 : boost::math::ibeta_inv(hits, all - hits + 1, tail);
  if (finds == 0) {
    const double variance = std::pow(scores_.spread(), 2);
    const double deviations = deviations_to(score, scores_.mean(), variance);
    const double margin =
        normal_quantile * std::sqrt(1 / all + deviations * deviations / (2 * (all - 1)));
    // The truth lies between the long tail and the short one.
    most = std::min(most, gumbel_above(deviations - margin));
    share = extrapolated_share(score);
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

std::optional<std::size_t> most_promising(std::span<const Yield* const> yields, int score) {
  double squares = 0;
  double freedom = 0;
  for (const Yield* yield : yields) {
    if (!yield->chance(score)) continue;
    const auto own = static_cast<double>(yield->scores().count() - 1);
    squares += own > 0 ? own * std::pow(yield->scores().spread(), 2) : 0;
    freedom += own;
  }
  std::optional<std::size_t> chosen;
  double highest_rate = -1;
  for (std::size_t i = 0; i < yields.size(); ++i) {
    const Yield& yield = *yields[i];
    if (!yield.chance(score)) continue;
    const double rate = normal_above(deviations_to(score, yield.scores().mean(),
                                                   squares / std::max(freedom, 1.0))) *
                        static_cast<double>(yield.rounds()) / yield.core_seconds();
    if (rate > highest_rate) std::tie(chosen, highest_rate) = std::pair(i, rate);
  }
  return chosen;
}

std::string repeats_warning(const Yield& yield, std::string_view variant) {
  if (!yield.repeats_itself()) return "";
  return fmt::format(
      "{} of the {} rounds of {} ended in the board of another, or in a near copy of a start. "
      "Those are no finds, and there is no forecast. A higher --set shake= makes rounds differ.",
      yield.repeats(), yield.rounds(), variant);
}

std::string core_duration(double seconds) {
  constexpr double year = 365.25 * 86400;
  if (seconds >= 1000 * year) return "over 1000 core-years";
  const auto in = [&](double unit, std::string_view name) {
    const double count = seconds / unit;
    return fmt::format("{} core-{}", count < 10 ? compact(count) : fixed(count, 0), name);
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
