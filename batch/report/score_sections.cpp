#include <fmt/format.h>

#include <algorithm>

#include "batch/report/charts.hpp"
#include "batch/report/sections.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

std::string p_text(double p) { return p < 0.001 ? "<0.001" : fixed(p, 3); }

std::string who_wins(const Arm& leader, const std::vector<Comparison>& others) {
  constexpr std::size_t most_named = 5;
  std::vector<std::string> rivals;
  for (const Comparison& other : others) {
    if (other.verdict() != "worse") rivals.push_back(other.arm->variant.name);
  }
  const std::string lead =
      fmt::format("{} has the highest mean, {:.1f}", leader.variant.name, leader.score.mean());
  if (rivals.empty()) return lead + ", and its lead over every other variant is established.";
  const std::string more =
      rivals.size() > most_named ? fmt::format(" and {} more", rivals.size() - most_named) : "";
  rivals.resize(std::min(rivals.size(), most_named));
  return fmt::format("{}, but its lead over {}{} is not established.", lead, join(rivals, ", "),
                     more);
}

}  // namespace

std::string interval_text(const Moments& moments, bool with_sign) {
  const double margin = moments.margin();
  if (std::isnan(margin)) return "-";
  return fmt::format("{} to {}", fixed(moments.mean() - margin, 1, with_sign),
                     fixed(moments.mean() + margin, 1, with_sign));
}

std::string record_text(const Paired& paired) {
  return fmt::format("{}/{}/{}", paired.wins, paired.ties, paired.losses);
}

void add_ranking(Page& page, const Cohort& cohort) {
  const std::vector<const Arm*> order = cohort.ranked();
  const std::vector<Comparison> others = cohort.against_leader();
  Table table{{"variant", "runs", "mean", "95% interval", "sd", "median", "worst", "best",
               "time a run", "against the leader"}};
  std::vector<HistogramRow> histograms;
  for (const Arm* arm : order) {
    const Moments& score = arm->score;
    table.rows.push_back({arm->variant.name, std::to_string(score.count()), fixed(score.mean(), 1),
                          interval_text(score, false), fixed(score.spread(), 1),
                          fixed(arm->median_score(), 1), fixed(score.least(), 0),
                          fixed(score.most(), 0), duration(arm->seconds.mean()),
                          table.rows.empty() ? "leader" : others[table.rows.size() - 1].verdict()});
    if (histograms.size() < max_chart_rows)
      histograms.push_back({arm->variant.name, arm->count_by_score});
  }
  page.emplace_back(Heading{3, "Scores"});
  if (!others.empty()) page.emplace_back(Paragraph{who_wins(*order.front(), others)});
  page.emplace_back(std::move(table));
  page.emplace_back(Figure{"How the final scores are spread. Each row has its own height scale.",
                           histogram_chart(histograms, "score")});
}

void add_effects(Page& page, const Cohort& cohort) {
  const std::vector<Comparison> comparisons = cohort.against_parents();
  if (comparisons.empty()) return;
  Table table{{"variant", "parent", "pairs", "difference", "95% interval", "wins/ties/losses", "p",
               "verdict"}};
  std::vector<RangeRow> ranges;
  for (const Comparison& comparison : comparisons) {
    const Moments& difference = comparison.paired.difference;
    const double mean = difference.mean();
    const std::string& name = comparison.arm->variant.name;
    table.rows.push_back({name, comparison.other->variant.name, std::to_string(difference.count()),
                          fixed(mean, 1, true), interval_text(difference, true),
                          record_text(comparison.paired), p_text(comparison.corrected_p),
                          comparison.verdict()});
    const Tone direction = mean > 0 ? Tone::good : Tone::bad;
    if (difference.count() > 0)
      ranges.push_back({name, mean - difference.margin(), mean, mean + difference.margin(),
                        comparison.established() ? direction : Tone::muted});
  }
  page.emplace_back(Heading{3, "The effect of each change"});
  page.emplace_back(Paragraph{
      "Each variant against its parent, paired by puzzle, seed and frame. The p-values have Holm's "
      "correction, "
      "and a difference is established below 0.05. One that is not established may be chance."});
  page.emplace_back(std::move(table));
  if (ranges.empty()) return;
  std::ranges::stable_sort(ranges, std::greater{}, &RangeRow::dot);
  ranges.resize(std::min(ranges.size(), max_chart_rows));
  page.emplace_back(
      Figure{"The mean paired difference and its 95% interval. Grey is not established.",
             range_chart(ranges, "score against the parent", false)});
}

void add_time_to_target(Page& page, const Cohort& cohort, int target) {
  const int wanted = target > 0 ? target : cohort.median_score();
  Table table{{"variant", "reached", "iterations", "time", "time a success"}};
  for (const Arm* arm : cohort.ranked()) {
    const TimeToTarget time = arm->time_to(wanted);
    if (time.reached == 0) continue;
    table.rows.push_back(
        {arm->variant.name, fmt::format("{} of {}", time.reached, arm->runs.size()),
         compact(time.iterations), duration(time.seconds), duration(time.seconds_a_success)});
  }
  page.emplace_back(Heading{3, fmt::format("Time to a score of {}", wanted)});
  if (table.rows.empty()) {
    page.emplace_back(Paragraph{"No run reached it."});
    return;
  }
  page.emplace_back(Paragraph{
      fmt::format("{}Iterations and time are means over the runs that reached it; time a success "
                  "also counts the runs that failed. "
                  "Variants that never reached it are left out.",
                  target > 0 ? "" : "This is the median of all runs; --target sets another. ")});
  page.emplace_back(std::move(table));
}

}  // namespace e2lab
