#include <fmt/format.h>

#include "batch/report/charts.hpp"
#include "batch/report/sections.hpp"
#include "src/puzzle/score.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

constexpr int scores_shown = 5;

void add_yield_charts(Page& page, const std::vector<Chance>& chances) {
  std::vector<RangeRow> finds;
  std::vector<RangeRow> times;
  for (const Chance& chance : chances) {
    const std::string label =
        fmt::format("{}{}", chance.score, chance.extrapolated() ? " (extrapolated)" : "");
    const Tone tone = chance.extrapolated() ? Tone::muted : Tone::plain;
    // An open interval would stretch the axis without end.
    const double longest = std::min(chance.seconds_high, 1000 * chance.seconds);
    finds.push_back(
        {label, 3600 / longest, chance.finds_a_core_hour(), 3600 / chance.seconds_low, tone});
    times.push_back(
        {label, chance.seconds_low / 3600, chance.seconds / 3600, longest / 3600, tone});
  }
  page.emplace_back(Figure{"Finds of each score or better, with 95% intervals",
                           range_chart(finds, "finds a core-hour", true)});
  page.emplace_back(Figure{"The expected work for one find, with 95% intervals",
                           range_chart(times, "core-hours", true)});
}

}  // namespace

Table yield_table(const std::vector<Chance>& chances) {
  Table table{{"at least", "finds", "a core-hour", "work for one", "95% interval", "basis"}};
  for (const Chance& chance : chances) {
    table.rows.push_back({std::to_string(chance.score), std::to_string(chance.finds),
                          compact(chance.finds_a_core_hour()), core_duration(chance.seconds),
                          fmt::format("{} to {}", core_duration(chance.seconds_low),
                                      core_duration(chance.seconds_high)),
                          chance.extrapolated() ? "extrapolated" : "counted"});
  }
  return table;
}

void add_yields(Page& page, const Cohort& cohort, const StoreReader& reader) {
  for (const Arm& arm : cohort.arms) {
    for (const auto& [puzzle, yield] : arm.yields) {
      const std::vector<Chance> chances =
          yield.chances(scores_shown, score_bound(reader.puzzle(puzzle)));
      page.emplace_back(Heading{3, fmt::format("The yield of {} on {}", arm.variant.name, puzzle)});
      page.emplace_back(Paragraph{
          fmt::format("{} in {}, with a mean score of {}. A score that no round has "
                      "reached is extrapolated along a normal curve.",
                      counted(yield.rounds(), "round"), core_duration(yield.core_seconds()),
                      fixed(yield.mean_score(), 2))});
      page.emplace_back(yield_table(chances));
      add_yield_charts(page, chances);
    }
  }
}

}  // namespace e2lab
