#include <algorithm>

#include "batch/report/sections.hpp"
#include "src/util/text.hpp"

// Results by puzzle: within a family of like ones, and across sizes.

namespace e2lab {
namespace {

constexpr std::size_t most_columns = 6;

/// The lines of the charts against size, by variant. Puzzles of one size that are unlike get lines
/// of their own.
struct SizeLines {
  void add(const Standing& standing, bool size_is_shared) {
    const Cohort& cohort = *standing.cohort;
    for (const Place& place : standing.ranked) {
      const std::string label =
          size_is_shared ? fmt::format("{}, {} colours, {}", place.arm->name(), cohort.key.colours,
                                       counted(cohort.key.pins, "pin"))
                         : place.arm->name();
      const auto line = static_cast<std::size_t>(std::ranges::find(scores, label, &Series::label) -
                                                 scores.begin());
      if (line == scores.size()) {
        // A variant with a line for each kind of puzzle needs a style for each.
        scores.push_back({.label = label, .style = size_is_shared ? line : place.arm->line_style});
        costs.push_back(scores.back());
      }
      scores[line].points.emplace_back(cohort.grid().cells(),
                                       100 * place.mean / cohort.grid().max_score());
      if (place.arm->core_seconds.count() > 0)
        costs[line].points.emplace_back(cohort.grid().cells(), place.arm->core_seconds.mean());
    }
  }

  std::vector<Series> scores;
  std::vector<Series> costs;
};

void add_sizes_under(Page& page, const std::string& rules, std::vector<const Standing*> standings) {
  const auto cells = [](const Standing* standing) { return standing->cohort->grid().cells(); };
  std::ranges::stable_sort(standings, {}, cells);
  if (standings.empty() || cells(standings.front()) == cells(standings.back())) return;
  const bool size_is_shared = std::ranges::adjacent_find(standings, {}, cells) != standings.end();
  Table table{{"size", "colours", "pins", "puzzles", "variant", "mean", "of the maximum", "solved",
               "time a run"}};
  SizeLines lines;
  for (const Standing* standing : standings) {
    const Cohort& cohort = *standing->cohort;
    const int most = cohort.grid().max_score();
    lines.add(*standing, size_is_shared);
    for (const Place& place : standing->ranked) {
      const auto perfect = place.count_by_score.find(most);
      table.rows.push_back(
          {fmt::format("{}x{}", cohort.key.width, cohort.key.height),
           std::to_string(cohort.key.colours), std::to_string(cohort.key.pins),
           std::to_string(cohort.puzzles.size()), place.arm->name(), fixed(place.mean, 1),
           fixed(100 * place.mean / most, 1) + '%',
           fmt::format("{} of {}", perfect == place.count_by_score.end() ? 0 : perfect->second,
                       place.score.count()),
           duration(place.arm->core_seconds.mean())});
    }
  }
  const std::string note = lines.scores.size() > max_series
                               ? fmt::format(" It leaves out {} of {} lines; the table has all.",
                                             lines.scores.size() - max_series, lines.scores.size())
                               : "";
  lines.scores.resize(std::min(lines.scores.size(), max_series));
  lines.costs.resize(lines.scores.size());
  page.heading(2, fmt::format("Against size, under {} rules", rules));
  page.chart("The mean score against the puzzle's size." + note,
             line_chart(lines.scores, {"cells"}, {"% of a perfect score"}));
  page.chart("The cost of a run against the puzzle's size." + note,
             line_chart(lines.costs, {"cells"}, {"seconds a run", Scaling::logarithmic}));
  page.emplace_back(std::move(table));
}

}  // namespace

void add_sizes(Page& page, const Report& report) {
  for (const std::string rules : {"legal", "study"}) {
    std::vector<const Standing*> standings;
    for (const Standing& standing : report.standings) {
      if (!standing.ranked.empty() && standing.cohort->key.rules == rules)
        standings.push_back(&standing);
    }
    add_sizes_under(page, rules, standings);
  }
}

void add_instances(Page& page, const Report& report, const Standing& standing) {
  if (standing.cohort->puzzles.size() < 2) return;
  std::vector<const Arm*> ranked(standing.ranked.size());
  std::ranges::transform(standing.ranked, ranked.begin(), &Place::arm);
  Shown shown(standing, ranked, most_columns);
  std::erase_if(shown.arms, [&](const Arm* arm) { return standing.place_of(*arm) == nullptr; });
  std::map<int, std::map<const Arm*, Moments>> by_puzzle;
  for (const Case& key : standing.shared) {
    for (const Arm* arm : ranked) by_puzzle[key.puzzle][arm].add(arm->find(key)->score);
  }
  Table table{{"puzzle"}};
  for (const Arm* arm : shown.arms) table.header.push_back(arm->name());
  table.header.emplace_back("highest of all");
  for (auto& entry : by_puzzle) {
    std::map<const Arm*, Moments>& scores = entry.second;
    std::vector<Cell>& row =
        table.rows.emplace_back(std::vector<Cell>{report.digest.puzzles[entry.first].name});
    for (const Arm* arm : shown.arms) row.emplace_back(fixed(scores[arm].mean(), 1));
    Moments means;
    for (const Arm* arm : ranked) means.add(scores[arm].mean());
    std::vector<std::string> highest;
    for (const Arm* arm : ranked) {
      if (scores[arm].mean() == means.most()) highest.push_back(arm->name());
    }
    row.emplace_back(listed(highest, 3) + (highest.size() > 1 ? ", tied" : ""));
  }
  page.heading(3, "By instance");
  page.emplace_back(
      Paragraph{"The mean score on each puzzle. One puzzle's order of variants is not tested, and "
                "may be chance." +
                shown.note});
  page.emplace_back(std::move(table));
}

}  // namespace e2lab
