#include <fmt/format.h>

#include <algorithm>

#include "batch/report/charts.hpp"
#include "batch/report/published.hpp"
#include "batch/report/sections.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

Table family_table(const std::vector<const Arm*>& arms, const Cohort& cohort) {
  Table table{{"variant", "mean", "best", "start", "lift", "iterations", "last best", "accept rate",
               "destroy size", "restarts", "iterations/s", "illegal rims"}};
  for (const Arm* arm : arms) {
    table.rows.push_back({arm->variant.name, fixed(arm->score.mean(), 1),
                          fixed(arm->score.most(), 0), fixed(arm->start_score.mean(), 1),
                          fixed(arm->lift.mean(), 1), compact(arm->iterations.mean()),
                          compact(arm->last_best_iter.mean()), fixed(arm->accept_rate.mean(), 2),
                          fixed(arm->mean_destroy.mean(), 1), compact(arm->restarts.mean()),
                          compact(arm->iters_per_sec.mean()), std::to_string(arm->illegal)});
    const std::vector<std::string> figures =
        published_figures("published-repair.tsv", *arm, cohort);
    if (cohort.rules != "study" || figures.empty()) continue;
    table.rows.push_back({"  published", figures[0], figures[1], "", figures[2],
                          compact(std::stod(figures[3])), "", figures[4], figures[5], "", "", ""});
  }
  if (cohort.rules != "study") {
    table.header.pop_back();
    for (auto& row : table.rows) row.pop_back();
  }
  return table;
}

void add_family_charts(Page& page, std::vector<const Arm*> arms) {
  std::ranges::stable_sort(arms, std::greater{}, [](const Arm* arm) { return arm->score.mean(); });
  arms.resize(std::min(arms.size(), max_series));
  std::vector<Series> curves;
  std::vector<BarRow> rates;
  for (const Arm* arm : arms) {
    curves.push_back({arm->variant.name, arm->curve()});
    rates.push_back({arm->variant.name, arm->iters_per_sec.mean()});
  }
  page.emplace_back(Figure{"Convergence: the best score so far, averaged over the runs.",
                           line_chart(curves, "iteration", "mean best score", true)});
  page.emplace_back(
      Figure{"Throughput within this family.", bar_chart(rates, "iterations a second")});
}

}  // namespace

void add_families(Page& page, const Cohort& cohort) {
  std::map<std::string, std::vector<const Arm*>> families;
  for (const Arm& arm : cohort.arms) {
    if (arm.iterations.most() > 0) families[arm.variant.family].push_back(&arm);
  }
  if (families.empty()) return;
  page.emplace_back(Heading{3, "The repair loop, by family"});
  page.emplace_back(Paragraph{fmt::format(
      "Figures are means over the runs. An iteration is different work in each family, so compare "
      "rates only within one.{}",
      cohort.rules == "study"
          ? " Published rows are those of Raphaël Anjou's study: its ten instances, 60 s a run."
          : "")});
  std::size_t charted = 0;
  for (const auto& [family, arms] : families) {
    page.emplace_back(Heading{4, "Family: " + family});
    page.emplace_back(family_table(arms, cohort));
    if (++charted <= max_chart_rows) add_family_charts(page, arms);
  }

  std::vector<RangeRow> stalls;
  for (const Arm* arm : cohort.ranked()) {
    if (arm->iterations.most() == 0 || stalls.size() == max_chart_rows) continue;
    const double last_gain = arm->median_last_best();
    stalls.push_back(
        {arm->variant.name, last_gain, last_gain, std::max(last_gain, arm->iterations.mean())});
  }
  page.emplace_back(
      Figure{"The stall: the dot is the median iteration of the last gain, and the line runs on to "
             "the end of the run.",
             range_chart(stalls, "iteration", true)});
}

}  // namespace e2lab
