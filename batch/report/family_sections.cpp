#include <algorithm>

#include "batch/report/sections.hpp"

namespace e2lab {
namespace {

using Work = ProgressTally::Work;

Table family_table(const std::vector<const Arm*>& arms, const Standing& standing) {
  const Cohort& cohort = *standing.cohort;
  Table table{{"variant", "mean", "best", "start", "lift", "iterations", "last best", "accept rate",
               "destroy size", "restarts", "iterations/s", "illegal rims"}};
  for (const Arm* arm : arms) {
    table.rows.push_back({arm->name(), fixed(standing.mean_of(*arm), 1),
                          fixed(arm->score.most(), 0), fixed(arm->start_score.mean(), 1),
                          fixed(arm->lift.mean(), 1), compact(arm->iterations.mean()),
                          compact(arm->last_best_iter.mean()), fixed(arm->accept_rate.mean(), 2),
                          fixed(arm->mean_destroy.mean(), 1), compact(arm->restarts.mean()),
                          compact(arm->iters_per_sec().mean()), std::to_string(arm->illegal)});
    const std::vector<std::string> figures =
        published_figures("published-repair.tsv", *arm, cohort);
    if (cohort.key.rules != "study" || figures.empty()) continue;
    table.rows.push_back({"  published", figures[0], figures[1], "", figures[2],
                          compact(std::stod(figures[3])), "", figures[4], figures[5], "", "", ""});
  }
  if (cohort.key.rules != "study") {
    table.header.pop_back();
    for (auto& row : table.rows) row.pop_back();
  }
  return table;
}

void add_convergence(Page& page, const std::vector<const Arm*>& arms, const std::string& note,
                     Work work = Work::iterations) {
  const bool by_time = work == Work::seconds;
  std::vector<Series> curves;
  std::vector<double> starts;
  Moments ends;
  for (const Arm* arm : arms) {
    if (by_time ? !arm->progress.has_course() : !arm->loops()) continue;
    const Series& curve = curves.emplace_back(line_of(*arm, arm->progress.curve(work)));
    starts.push_back(curve.points.front().second);
    ends.add(curve.points.back().second);
  }
  // One poor start must not squash the rest.
  std::ranges::sort(starts);
  const double usual = std::min(starts[starts.size() / 2], ends.least());
  const double floor = usual - (ends.most() - usual) / 2;
  page.chart(fmt::format("Convergence: the best score so far, averaged over the runs.{}{}",
                         starts.front() < floor ? " Some curves begin below the axis." : "", note),
             line_chart(curves, {by_time ? "seconds" : "iteration", Scaling::logarithmic},
                        {"mean best score", Scaling::tight, floor}));
}

void add_throughput(Page& page, const Standing& standing, const std::vector<const Arm*>& arms) {
  const Shown shown(standing, arms, max_chart_rows);
  std::vector<BarRow> rates;
  for (const Arm* arm : shown.arms) {
    if (arm->loops()) rates.push_back({arm->name(), arm->iters_per_sec().mean()});
  }
  page.chart("Throughput within this family, and of its parents." + shown.note,
             bar_chart(rates, "iterations a second"));
}

void add_stalls(Page& page, const Standing& standing, const std::vector<const Arm*>& arms) {
  const Shown shown(standing, arms, max_chart_rows);
  std::vector<RangeRow> stalls;
  for (const Arm* arm : shown.arms) {
    const double last_gain = std::max(arm->median_last_best(), 1.0);
    if (arm->loops())
      stalls.push_back(
          {arm->name(), last_gain, last_gain, std::max(last_gain, arm->iterations.mean())});
  }
  page.chart(
      "The stall: the dot is the median iteration of the last gain, and the line runs on to "
      "the end of the run." +
          shown.note,
      range_chart(stalls, "iteration", Scaling::logarithmic));
}

}  // namespace

void add_leaders_convergence(Page& page, const Standing& standing) {
  constexpr std::size_t most_lines = 6;
  // Another solver's progress was imported to be seen, so it comes before our leaders.
  std::vector<const Arm*> timed;
  for (const Arm* arm : standing.order()) {
    if (!arm->kind().is_ours && arm->progress.has_course()) timed.push_back(arm);
  }
  const bool has_rivals = !timed.empty();
  std::vector<const Arm*> leaders;
  for (const Place& place : standing.ranked) {
    if (place.is_alias || !place.arm->kind().is_ours) continue;
    if (place.arm->loops()) leaders.push_back(place.arm);
    if (place.arm->loops() || has_rivals) timed.push_back(place.arm);
  }
  if (leaders.size() < 2 && !has_rivals) return;
  page.emplace_back(Heading{.level = 3, .text = "Convergence of the leaders", .of_figures = true});
  if (const Shown shown(standing, leaders, most_lines); leaders.size() >= 2)
    add_convergence(page, shown.arms, " An iteration is other work in each family." + shown.note);
  const Shown shown(standing, timed, has_rivals ? max_series : most_lines);
  add_convergence(page, shown.arms, " A curve begins when all its runs have a score." + shown.note,
                  Work::seconds);
}

void add_families(Page& page, const Standing& standing) {
  std::vector<const Arm*> looping = standing.order();
  std::erase_if(looping, [](const Arm* arm) { return !arm->loops(); });
  if (looping.empty()) return;
  std::map<std::string, std::vector<const Arm*>> families;
  for (const Arm* arm : looping) families[arm->variant.family].push_back(arm);
  page.heading(3, "The repair loop, by family");
  page.say(
      "Figures are means over the runs. An iteration is different work in each family, so compare "
      "rates only within one.{}{}",
      standing.cohort->key.rules == "study"
          ? " Published rows are those of Raphaël Anjou's study: its ten instances, 60 s a run."
          : "",
      families.size() > max_chart_rows
          ? fmt::format(" Only the first {} families have charts.", max_chart_rows)
          : "");
  std::size_t charted = 0;
  for (const auto& [family, arms] : families) {
    page.heading(4, "Family: " + family);
    page.emplace_back(family_table(arms, standing));
    if (++charted > max_chart_rows) continue;
    const Shown shown(standing, arms, max_series);
    add_convergence(page, shown.arms, shown.note);
    add_throughput(page, standing, arms);
  }
  add_stalls(page, standing, looping);
}

}  // namespace e2lab
