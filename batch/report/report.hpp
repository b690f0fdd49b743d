#pragma once

#include "batch/report/page.hpp"
#include "batch/report/standing.hpp"

namespace e2lab {

struct ReportOptions {
  static constexpr int default_frames = 200;
  static constexpr int brief_frames = 20;

  /// Only their targets count. With none, each cohort takes its study's, or its median score.
  std::vector<Budget> targets;
  std::size_t frames = default_frames;  ///< how many frames are listed one by one
  std::string baseline;                 ///< the variant to compare with, in place of each parent
  RunFilter chosen;
  /// For a terminal: a list of frames that is cut short has no links, at a kilobyte each.
  bool brief = false;
};

/// What results files show. Its parts point into one another, so it stays where it is made.
struct Report {
  /// Refuses a baseline that has no runs, and a target that no puzzle has.
  Report(Results& results, ReportOptions own_options);
  Report(const Report&) = delete;

  /// At least one, in rising order.
  [[nodiscard]] std::set<int> targets_of(const Cohort& cohort) const;

  /// The answer first, and then all that it rests on.
  [[nodiscard]] Page page() const;
  /// The answer, and the leading variants: a screenful.
  [[nodiscard]] Page summary() const;
  /// A line for each arm, with its figures at full precision, and then one with any warnings.
  [[nodiscard]] std::string json() const;

  ReportOptions options;
  Digest digest;
  std::vector<Standing> standings;
  std::vector<std::string> warnings;
};

/// A sentence for each way in which the runs could mislead. A sound study gets none.
std::vector<std::string> warnings_of(const Digest& digest, const std::vector<Standing>& standings);

/// "What stacks on what": each variant under its parent.
Table lineage_table(const std::vector<VariantEntry>& variants);

}  // namespace e2lab
