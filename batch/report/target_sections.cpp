#include <fmt/ranges.h>

#include <algorithm>

#include "batch/report/sections.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

using Work = ProgressTally::Work;

void add_distribution(Page& page, const Standing& standing, const std::vector<const Arm*>& arms,
                      const std::set<int>& targets, Work work) {
  if (arms.empty()) return;
  const Shown shown(standing, arms, max_series);
  std::vector<Series> lines;
  for (const Arm* arm : shown.arms)
    lines.push_back(line_of(*arm, arm->progress.reached_by(targets, work)));
  const std::string unit = work == Work::iterations ? "iterations" : "seconds";
  const std::size_t without = standing.cohort->arms.size() - arms.size();
  const bool several = targets.size() > 1;
  page.chart(
      fmt::format("Run-time distribution: the share of {} {} within so many {}.{}{}",
                  several ? "the pairs of a run and a target that were reached, over the targets"
                          : "runs that reached",
                  fmt::join(targets, ", "), unit,
                  without == 0
                      ? ""
                      : fmt::format(" It leaves out {} that never got there, or has no {} for it.",
                                    counted(without, "variant"), unit),
                  shown.note),
      line_chart(lines, {unit, Scaling::logarithmic},
                 {several ? "% of runs and targets" : "% of runs", Scaling::from_zero}));
}

/// No more digits than the tally knows.
double two_digits(double value) {
  const double unit = std::pow(10, std::floor(std::log10(value)) - 1);
  return std::round(value / unit) * unit;
}

void add_times(Page& page, const Report& report, const Standing& standing, int target) {
  Table table{{"variant", "reached", "iterations", "time", "half within", "time a success"}};
  for (const Arm* arm : standing.order()) {
    const TimeToTarget time = arm->progress.time_to(target);
    if (time.reached == 0) continue;
    table.rows.push_back({arm->name(), fmt::format("{} of {}", time.reached, arm->runs),
                          compact(time.iterations), duration(time.seconds),
                          duration(two_digits(arm->progress.seconds_for_half(target))),
                          duration(time.seconds_a_success)});
  }
  page.heading(3, fmt::format("Time to a score of {}", target));
  if (table.rows.empty()) {
    page.say("No run reached it.");
    return;
  }
  page.say(
      "{}Iterations and time are means over the runs that reached it; time a success "
      "also counts the runs that failed. "
      "Variants that never reached it are left out, and a dash is a figure that the runs lack.",
      report.options.targets.empty() && target == standing.cohort->median_score()
          ? "This is the median of all runs; --target sets another. "
          : "");
  page.emplace_back(std::move(table));
}

}  // namespace

void add_time_to_target(Page& page, const Report& report, const Standing& standing) {
  const std::set<int> targets = report.targets_of(*standing.cohort);
  for (const int target : targets) add_times(page, report, standing, target);
  std::vector<const Arm*> reaching = standing.order();
  std::erase_if(reaching, [&](const Arm* arm) {
    return !arm->progress.has_course() || arm->progress.time_to(*targets.begin()).reached == 0;
  });
  if (targets.size() > 1 && !reaching.empty())
    page.emplace_back(Heading{.level = 3, .text = "Over all targets", .of_figures = true});
  add_distribution(page, standing, reaching, targets, Work::seconds);
  std::erase_if(reaching, [](const Arm* arm) { return !arm->loops(); });
  add_distribution(page, standing, reaching, targets, Work::iterations);
}

}  // namespace e2lab
