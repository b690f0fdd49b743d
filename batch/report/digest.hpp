#pragma once

#include <set>

#include "batch/report/arm.hpp"
#include "batch/store/reader.hpp"

namespace e2lab {

inline constexpr double significance = 0.05;

/// An arm against another, with the p-value corrected for all comparisons of its kind.
struct Comparison {
  const Arm* arm = nullptr;
  const Arm* other = nullptr;
  Paired paired;
  double corrected_p = NAN;

  [[nodiscard]] bool established() const { return corrected_p < significance; }
  /// "better", "worse", "not established" or "too few pairs".
  [[nodiscard]] std::string verdict() const;
};

/// The runs that may be compared: one set of rules, one board size.
struct Cohort {
  std::string rules;
  Grid grid;
  std::set<std::string> puzzles;
  std::vector<Arm> arms;  ///< in the catalog's order
  /// The first frames, with each variant's board.
  std::map<PairKey, std::map<std::string, Board>> frame_boards;
  bool frames_left_out = false;

  [[nodiscard]] const Arm* arm(std::string_view name) const;
  /// The highest mean first.
  [[nodiscard]] std::vector<const Arm*> ranked() const;
  /// Each arm whose parent is here against that parent, under Holm's correction.
  [[nodiscard]] std::vector<Comparison> against_parents() const;
  /// Each other arm against the first of `ranked`. As the data chose that one, the correction is
  /// Bonferroni's over all pairs.
  [[nodiscard]] std::vector<Comparison> against_leader() const;
  [[nodiscard]] int median_score() const;
};

/// A variant that also has a later revision gets its own in its name, so the two are never pooled.
std::vector<VariantEntry> named_by_revision(std::vector<VariantEntry> variants);

/// Reads every run once. Boards are kept for the first `frames` frames of each cohort.
std::vector<Cohort> digest(StoreReader& reader, std::size_t frames);

/// One line for each arm, with its figures at full precision. Without a target, each cohort's
/// median.
std::string digest_json(const std::vector<Cohort>& cohorts, int target);

}  // namespace e2lab
