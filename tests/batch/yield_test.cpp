// A hunt's yields, forecasts and choice of width, on simulated rounds whose truth is known.
#include "batch/report/yield.hpp"

#include <algorithm>
#include <cmath>

#include "src/engine/round_model.hpp"
#include "tests/support.hpp"

namespace e2lab {
namespace {

int round_score(Random& random, double mean, double spread = 1) {
  const double normal =
      std::sqrt(-2 * std::log(1 - random.fraction())) * std::cos(6.283185 * random.fraction());
  return static_cast<int>(std::lround(mean + spread * normal));
}

/// With a mean of `mode` + 0.58 `scale`.
int gumbel_score(Random& random, double mode, double scale) {
  return static_cast<int>(std::lround(mode - scale * std::log(-std::log(1 - random.fraction()))));
}

double share_reaching(int score, double mean, double spread = 1) {
  return std::erfc((score - 0.5 - mean) / spread / std::sqrt(2)) / 2;
}

/// Rounds of one second each, of which `repeating` end in the board of an earlier one.
Yield simulated_hunt(Random& random, int rounds, double mean, double repeating) {
  Yield yield;
  std::vector<int> scores;
  for (int round = 0; round < rounds; ++round) {
    const bool repeats = round > 0 && random.fraction() < repeating;
    if (!repeats) scores.push_back(round_score(random, mean));
    const std::size_t board =
        repeats ? random.below(static_cast<int>(scores.size())) : scores.size() - 1;
    yield.add(scores[board], board, 1);
  }
  return yield;
}

TEST(Yield, CountsFindsWithTheExactInterval) {
  Yield yield;
  for (int round = 0; round < 100; ++round) yield.add(round < 10 ? 462 : 460, round, 36);
  const Chance chance = yield.chance(461).value();
  EXPECT_FALSE(chance.extrapolated());
  EXPECT_DOUBLE_EQ(chance.finds_a_core_hour(), 10);
  // Clopper and Pearson's interval for 10 of 100 is 0.0490 to 0.1762.
  EXPECT_NEAR(36 / chance.seconds_high, 0.0490, 1e-4);
  EXPECT_NEAR(36 / chance.seconds_low, 0.1762, 1e-4);
}

TEST(Yield, OneBoardIsOneFindAndGivesNoForecast) {
  Yield yield;
  for (int round = 0; round < 163; ++round) yield.add(464, 7, 1);
  EXPECT_EQ(yield.chance(464).value().finds, 1U);
  EXPECT_FALSE(yield.chance(465));
  EXPECT_THAT(repeats_warning(yield, "hunt"), HasSubstr("162 of the 163 rounds"));
}

TEST(Yield, AFewRepeatsWithholdOnlyAForecastThatReachesPastTheBoardsInStock) {
  // 50 distinct boards of 463, save for some of 462 and of 464, and then repeats.
  const auto hunt = [](int others, int repeats) {
    Yield yield;
    for (int board = 0; board < 50; ++board)
      yield.add(board < others ? 462 + board % 2 * 2 : 463, board, 1);
    for (int repeat = 0; repeat < repeats; ++repeat) yield.add(463, 49 - repeat, 1);
    return yield;
  };
  // A 465 should take about 55 rounds, and five repeats speak for a stock of 300 boards.
  EXPECT_TRUE(hunt(24, 5).chance(465));
  EXPECT_EQ(repeats_warning(hunt(24, 5), "hunt"), "");
  EXPECT_FALSE(hunt(24, 6).chance(465)) << "more than a tenth are repeats";
  // Here it should take over 400.
  EXPECT_TRUE(hunt(2, 1).chance(465));
  EXPECT_FALSE(hunt(2, 5).chance(465));
}

TEST(Yield, DoesNotExtrapolateFromAFewRounds) {
  Yield yield;
  yield.add(460, 1, 1);
  EXPECT_FALSE(yield.chance(461));
  EXPECT_EQ(yield.chances(3, 480).size(), 1U);
}

TEST(Yield, ItsIntervalsHoldTheTrueTimeNineTimesInTen) {
  constexpr double mean = 460.2;
  Random random(1);
  for (const double repeating : {0.0, 0.01, 1.0 / 3}) {
    for (const int rounds : {10, 40, 200}) {
      // What a report leads with is the next score, or where that is withheld, the best.
      int held = 0;
      int forecasts = 0;
      for (int hunt = 0; hunt < 300; ++hunt) {
        const Chance last = simulated_hunt(random, rounds, mean, repeating).chances(1, 480).back();
        const double truth = 1 / ((1 - repeating) * share_reaching(last.score, mean));
        held += last.seconds_low <= truth && truth <= last.seconds_high ? 1 : 0;
        forecasts += last.extrapolated() ? 1 : 0;
      }
      EXPECT_GE(held, 270) << rounds << " rounds, of which " << repeating << " repeat";
      if (repeating == 0) {
        EXPECT_EQ(forecasts, 300);
      }
    }
  }
}

TEST(Yield, ItsForecastIsUnbiasedWhereEachScoreIsEightTimesRarerThanTheLast) {
  // As the rounds of a real hunt are: the best of many boards.
  const double scale = 1 / std::log(8.0);
  Random random(6);
  std::vector<double> ratios;
  for (int hunt = 0; hunt < 301; ++hunt) {
    Yield yield;
    for (int round = 0; round < 30; ++round)
      yield.add(gumbel_score(random, 461.2, scale), round, 1);
    const Chance next = yield.chance(yield.best() + 1).value();
    ratios.push_back(next.seconds * -std::expm1(-std::exp((461.7 - next.score) / scale)));
  }
  std::ranges::sort(ratios);
  EXPECT_NEAR(std::log(ratios[150]), 0, std::log(1.4));
}

TEST(Yield, TheForecastComesFromTheBetterWidthAndNotFromALuckyFind) {
  Random random(2);
  int right = 0;
  for (int hunt = 0; hunt < 200; ++hunt) {
    Yield narrow;
    Yield wide;
    for (int round = 0; round < 20; ++round) {
      narrow.add(round == 0 ? 464 : round_score(random, 459.6, 0.85), round, 1);
      wide.add(std::min(round_score(random, 462.4, 0.85), 464), round, 64);
    }
    right += most_promising(std::array<const Yield*, 2>{&narrow, &wide}, 465) == 1U ? 1 : 0;
  }
  EXPECT_GE(right, 190);
}

std::vector<int> trial_scores(Random& random, double mean, double spread) {
  std::vector<int> scores(RoundModel::trials);
  for (int& score : scores) score = round_score(random, mean, spread);
  return scores;
}

TEST(HuntWidth, ALuckyTrialMovesItByOneDoublingAtMost) {
  Random random(3);
  for (int hunt = 0; hunt < 200; ++hunt) {
    std::vector<int> scores = trial_scores(random, 456.8, 1.2);
    const auto width = [&](int first_score) {
      scores.front() = first_score;
      return RoundModel(scores, 480).width_for(463, 256, 1U << 26U);
    };
    EXPECT_GE(2 * width(463), width(457));
    EXPECT_GT(width(463), 100'000U);  // far from the width of the trial that met the target
  }
}

TEST(ExpectedBest, ItsIntervalHoldsTheBestOfSimulatedRoundsWithEitherTail) {
  Random random(4);
  for (const bool long_tail : {true, false}) {
    const auto draw = [&] {
      return long_tail ? gumbel_score(random, 459.3, 0.45) : round_score(random, 459.7, 0.6);
    };
    for (const int rounds : {1, 30, 300}) {
      int held = 0;
      int near = 0;
      for (int hunt = 0; hunt < 200; ++hunt) {
        std::vector<int> trials(RoundModel::trials);
        std::vector<int> scores(rounds);
        std::ranges::generate(trials, draw);
        std::ranges::generate(scores, draw);
        const ExpectedBest expected =
            RoundModel(trials, 480).best_of(RoundModel::widest_trial, rounds, rounds, rounds);
        const int best = std::ranges::max(scores);
        held += expected.low <= best && best <= expected.high ? 1 : 0;
        near += std::abs(best - expected.score) <= 1 ? 1 : 0;
      }
      EXPECT_GE(held, 180) << rounds;
      EXPECT_GE(near, 160) << rounds;
    }
  }
}

TEST(ExpectedBest, VeryManyNarrowRoundsDoNotPassWideOnesOfTheSameWork) {
  Random random(7);
  const RoundModel model(trial_scores(random, 460, 0.95), 480);
  EXPECT_LE(model.best_of(1U << 10U, 1e6, 1e6, 1e6).score,
            model.best_of(1U << 20U, 1e3, 1e3, 1e3).score);
  // On `official`, rounds of width 16 have about this mean and spread, and the best of 5,800 had
  // 459.
  std::vector scores(RoundModel::trials, 450);
  std::fill_n(scores.begin(), RoundModel::trials / 2, 454);
  EXPECT_NEAR(RoundModel(scores, 480, 16).best_of(16, 5800, 5800, 5800).score, 459, 1);
}

TEST(ExpectedBest, RisesWithTheWidthAndNeverPassesTheBound) {
  Random random(5);
  const RoundModel model(trial_scores(random, 459.7, 0.9), 480);
  EXPECT_GT(model.best_of(1U << 22U, 9, 9, 9).low, model.best_of(256, 9, 9, 9).score);
  const RoundModel solved(std::vector(RoundModel::trials, 60), 60);
  const ExpectedBest best = solved.best_of(1U << 22U, 1e9, 1e9, 1e9);
  EXPECT_EQ(std::tuple(best.low, best.score, best.high), std::tuple(60, 60, 60));
}

}  // namespace
}  // namespace e2lab
