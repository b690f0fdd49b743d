#pragma once

#include "batch/report/digest.hpp"

// The one model of what may be compared. Every table, test, chart and sentence takes its order and
// its verdicts from here; docs/reports.md explains it.

namespace e2lab {

inline constexpr double significance = 0.05;

/// The cases that both have.
std::vector<Case> shared_cases(const Arm& one, const Arm& other);
/// The first's scores less the other's. Where a seed changes nothing, a problem gives one pair.
Paired paired_on(std::span<const Case> cases, const Arm& one, const Arm& other);

struct Comparison {
  [[nodiscard]] bool established() const { return corrected_p < significance; }
  /// "better", "worse", "not established", "too few pairs" or "same recipe". It is over runs, and
  /// so a claim about the puzzles that were run.
  [[nodiscard]] std::string verdict() const;
  /// The same with each puzzle as one sample, which is a claim about other puzzles like them.
  [[nodiscard]] std::string verdict_over_instances() const;
  /// Corrected, and never below that over runs: the wider claim needs the narrower one.
  [[nodiscard]] double p_over_instances() const;
  /// About how many pairs would establish a difference of the size seen, four times in five. NaN if
  /// it is established, or if none was seen.
  [[nodiscard]] double pairs_needed() const;
  /// The same in seeds; NaN too if seeds add no pairs.
  [[nodiscard]] double seeds_needed() const;

  const Arm* arm = nullptr;
  const Arm* other = nullptr;
  Paired paired;
  Paired over_instances;     ///< the mean difference on each puzzle
  bool same_recipe = false;  ///< two names for one competitor, which is not tested
  double holm_p = NAN;       ///< corrected within its cohort
  double corrected_p = NAN;  ///< and for the whole report
  double tests = 1;          ///< how many share the report's 5%
  std::size_t seeds = 0;
};

/// An arm on the cases that all ranked arms share.
struct Place {
  const Arm* arm = nullptr;
  double mean = 0;
  double median = 0;
  Moments score;
  std::map<int, std::uint64_t> count_by_score;
  Comparison against_leader;
  /// An arm that is ranked before it has the same recipe and budget.
  bool is_alias = false;
};

struct Standing {
  /// The ranked arms, best first, and then the others.
  [[nodiscard]] std::vector<const Arm*> order() const;
  /// Whether the shared cases are all that the ranked arms ran.
  [[nodiscard]] bool shares_all() const;
  /// Whether the study is finished, and all its variants are ranked. Only then is the leader's lead
  /// one over every other variant.
  [[nodiscard]] bool is_complete() const;
  /// The ranked places that compete with the leader: one for each other recipe.
  [[nodiscard]] std::vector<const Place*> rivals() const;
  /// The leader, if its lead over every other variant of the whole study is established.
  [[nodiscard]] const Arm* winner() const;
  [[nodiscard]] const Place* place_of(const Arm& arm) const;
  [[nodiscard]] const Comparison* effect_of(const Arm& arm) const;
  [[nodiscard]] Interval interval_of(const Place& place) const {
    return score_interval(place.mean, place.score, cohort->grid().max_score());
  }
  /// On the shared cases, or else on its own.
  [[nodiscard]] double mean_of(const Arm& arm) const;

  const Cohort* cohort = nullptr;
  std::vector<Case> shared;
  std::vector<Place> ranked;
  /// They share too few cases with the rest, or do not compete.
  std::vector<const Arm*> unranked;
  /// Each arm against the baseline, or else the rival that its kind has.
  std::vector<Comparison> effects;
};

/// One for each cohort. If no variants differ, at most 5% of reports establish a difference.
/// `baseline` may be empty.
std::vector<Standing> standings(const Digest& digest, const std::string& baseline);

}  // namespace e2lab
