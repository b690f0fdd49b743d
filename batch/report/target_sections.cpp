#include <fmt/format.h>

#include <algorithm>

#include "batch/report/sections.hpp"

namespace e2lab {
namespace {

using Work = ProgressTally::Work;

void add_distribution(Page& page, const Standing& standing, const std::vector<const Arm*>& arms,
                      int target, Work work) {
  if (arms.empty()) return;
  const Shown shown(standing, arms, max_series);
  std::vector<Series> lines;
  for (const Arm* arm : shown.arms)
    lines.push_back({arm->name(), arm->progress.reached_by(target, work)});
  const std::string unit = work == Work::iterations ? "iterations" : "seconds";
  page.emplace_back(Figure{
      fmt::format("Run-time distribution: the share of runs that reached {} within so many {}.{}{}",
                  target, unit, shown.note,
                  arms.size() < standing.cohort->arms.size()
                      ? " Variants with no line never reached it, or have no such work."
                      : ""),
      line_chart(lines, {unit, Scaling::logarithmic}, {"% of runs", Scaling::from_zero})});
}

/// The time within which half the runs had got there, to an eighth of a decade.
double time_for_half(const Arm& arm, int target) {
  const ProgressTally::Points points = arm.progress.reached_by(target, Work::seconds);
  const auto half =
      std::ranges::find_if(points, [](const auto& point) { return point.second >= 50; });
  return half == points.end() ? NAN : half->first;
}

}  // namespace

void add_time_to_target(Page& page, const Report& report, const Standing& standing) {
  const int target = report.target_of(*standing.cohort);
  Table table{{"variant", "reached", "iterations", "time", "half within", "time a success"}};
  std::vector<const Arm*> reaching;
  for (const Arm* arm : standing.order()) {
    const TimeToTarget time = arm->progress.time_to(target);
    if (time.reached == 0) continue;
    reaching.push_back(arm);
    table.rows.push_back({arm->name(), fmt::format("{} of {}", time.reached, arm->runs),
                          compact(time.iterations), duration(time.seconds),
                          duration(time_for_half(*arm, target)), duration(time.seconds_a_success)});
  }
  page.emplace_back(Heading{3, fmt::format("Time to a score of {}", target)});
  if (table.rows.empty()) {
    page.emplace_back(Paragraph{"No run reached it."});
    return;
  }
  page.emplace_back(Paragraph{
      fmt::format("{}Iterations and time are means over the runs that reached it; time a success "
                  "also counts the runs that failed. "
                  "Variants that never reached it are left out.",
                  report.options.target == Budget{} && target == standing.cohort->median_score()
                      ? "This is the median of all runs; --target sets another. "
                      : "")});
  page.emplace_back(std::move(table));
  add_distribution(page, standing, reaching, target, Work::seconds);
  std::erase_if(reaching, [](const Arm* arm) { return !arm->loops(); });
  add_distribution(page, standing, reaching, target, Work::iterations);
}

}  // namespace e2lab
