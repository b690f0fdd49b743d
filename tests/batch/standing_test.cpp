// The report's verdicts on simulated studies, whose truth is known.
#include "batch/report/standing.hpp"

#include <algorithm>

#include "src/util/random.hpp"
#include "tests/support.hpp"

namespace e2lab {
namespace {

/// A study of a few variants, with chance deciding its shape: unlike puzzles, frames, variants on
/// which seeds have no effect, and runs that are missing. The last variant is better by `lead`.
Digest simulated_study(Random& random, double lead) {
  Digest digest;
  const auto noise = [&] {
    return 6 * (random.fraction() + random.fraction() + random.fraction() - 1.5);
  };
  const int variants = 2 + random.below(5);
  const int seeds = 2 + random.below(5);
  const double missing = random.below(3) * 0.1;
  for (int cohorts = 1 + random.below(3); cohorts > 0; --cohorts) {
    Cohort& cohort = digest.cohorts.emplace_back();
    std::vector<double> hardness(6 + random.below(8));
    for (double& each : hardness) each = 5 * noise();
    for (int variant = 0; variant < variants; ++variant) {
      const bool has_parent = variant > 0 && random.below(5) > 0;
      Arm& arm = cohort.arms.emplace_back(
          VariantEntry{.name = std::to_string(variant),
                       .parent = has_parent ? std::to_string(random.below(variant)) : "",
                       .recipe = std::to_string(variant)});
      const bool repeats = random.below(3) == 0;
      for (std::size_t frame = 0; frame < hardness.size(); ++frame) {
        Record record;
        for (int seed = 0; seed < seeds; ++seed) {
          if (seed == 0 || !repeats) {
            record.score = static_cast<int>(std::lround(100 + hardness[frame] + noise() +
                                                        (variant == variants - 1 ? lead : 0)));
            record.last_best_iter = random.below(1 << 30);
          }
          if (random.fraction() >= missing || arm.runs == 0)
            arm.add(record, {0, frame, seed, static_cast<int>(frame)}, {}, {});
        }
      }
      arm.seal(480);
    }
  }
  return digest;
}

TEST(Standing, AtMostOneReportInTwentyClaimsADifferenceThatIsNotThere) {
  constexpr int studies = 1500;
  Random random(1);
  int claims = 0;
  for (int study = 0; study < studies; ++study) {
    const Digest digest = simulated_study(random, 0);
    claims += std::ranges::any_of(
                  standings(digest, study % 4 == 0 ? "0" : ""),
                  [](const Standing& standing) {
                    return std::ranges::any_of(standing.effects, &Comparison::established) ||
                           std::ranges::any_of(standing.ranked, &Comparison::established,
                                               &Place::against_leader);
                  })
                  ? 1
                  : 0;
  }
  RecordProperty("claims", claims);
  EXPECT_LE(claims, 0.05 * studies + 2 * std::sqrt(0.05 * 0.95 * studies));
  EXPECT_GE(claims, 0.02 * studies);
}

/// A study of `truths.size()` variants as a report sees it after a stop. The variants run in groups
/// for the lanes, so some may not have begun. Only those `shown` are taken.
Digest stopped_study(std::uint64_t seed, const std::vector<double>& truths, double share_done,
                     const std::set<std::size_t>& shown) {
  constexpr int cases = 24;
  constexpr int group = 8;
  Random random(seed);
  Digest digest;
  Cohort& cohort = digest.cohorts.emplace_back();
  const auto variants = static_cast<int>(truths.size());
  for (int variant = 0; variant < variants; ++variant) {
    const std::string name = std::to_string(variant);
    Arm arm(VariantEntry{.name = name, .parent = variant > 0 ? "0" : "", .recipe = name});
    for (int run = 0; run < cases; ++run) {
      const double noise = 6 * (random.fraction() + random.fraction() + random.fraction() - 1.5);
      const int turn = (run / group * variants + variant) * group + run % group;
      const Record record{.score = static_cast<int>(std::lround(400 + truths[variant] + noise)),
                          .last_best_iter = run};
      if (turn < share_done * cases * variants) arm.add(record, {run % 4, 0, run / 4}, {}, {});
    }
    if (!shown.contains(variant) || arm.runs == 0) {
      (arm.runs == 0 ? cohort.not_begun : cohort.left_out).insert(name);
      continue;
    }
    cohort.missing_runs += cases - arm.runs;
    cohort.arms.emplace_back(std::move(arm)).seal(480);
  }
  return digest;
}

TEST(Standing, AStoppedOrNarrowedStudyNamesAFalseWinnerOnceInTwentyAtMost) {
  constexpr int studies = 1500;
  Random random(4);
  int false_claims = 0;
  int winners = 0;
  for (int study = 0; study < studies; ++study) {
    std::vector<double> truths(3 + random.below(6));
    std::set<std::size_t> shown;
    for (double& truth : truths) {
      truth = study % 2 == 0 ? 0 : 4 * random.below(4);
      shown.insert(shown.size());
    }
    const double share_done = study % 3 == 0 ? 1 : 0.02 + 0.98 * random.fraction();
    Digest digest = stopped_study(study, truths, share_done, shown);
    if (study % 5 < 2) {
      // The worst that a reader can do: look at it all, and then keep the first and the last.
      const Standing whole = standings(digest, "").front();
      shown = {std::stoul(whole.ranked.front().arm->name()),
               std::stoul(whole.ranked.back().arm->name())};
      digest = stopped_study(study, truths, share_done, shown);
    }
    const Standing standing = standings(digest, "").front();
    const auto truth_of = [&](const Arm* arm) { return truths[std::stoul(arm->name())]; };
    const double leader = truth_of(standing.ranked.front().arm);
    const bool false_lead = std::ranges::any_of(standing.rivals(), [&](const Place* place) {
      return place->against_leader.verdict() == "worse" && truth_of(place->arm) >= leader;
    });
    const bool false_winner = standing.winner() != nullptr && leader < std::ranges::max(truths);
    false_claims += false_lead || false_winner ? 1 : 0;
    winners += standing.winner() != nullptr ? 1 : 0;
  }
  RecordProperty("false_claims", false_claims);
  EXPECT_LE(false_claims, 0.05 * studies);
  EXPECT_GT(winners, 20);
}

TEST(Standing, ARealDifferenceIsFound) {
  Random random(2);
  int found = 0;
  for (int study = 0; study < 100; ++study) {
    const Digest digest = simulated_study(random, 12);
    const Standing standing = standings(digest, "0").front();
    found += standing.effect_of(standing.cohort->arms.back())->verdict() == "better" ? 1 : 0;
  }
  EXPECT_GE(found, 90);
}

TEST(Standing, ThePairsThatItAsksForSettleAComparisonFourTimesInFive) {
  Random random(3);
  const auto sample = [&](int pairs) {
    Comparison comparison;
    for (int pair = 0; pair < pairs; ++pair)
      comparison.paired.add(0.25 +
                            2 * (random.fraction() + random.fraction() + random.fraction() - 1.5));
    return comparison;
  };
  // A first few pairs that happen to show the true mean and spread.
  Comparison first;
  for (const double difference : {-0.75, 0.25, 1.25}) first.paired.add(difference);
  const auto needed = static_cast<int>(first.pairs_needed());
  int settled = 0;
  for (int study = 0; study < 400; ++study)
    settled += sample(needed).paired.p_value() < significance ? 1 : 0;
  EXPECT_NEAR(settled, 320, 30);
}

}  // namespace
}  // namespace e2lab
