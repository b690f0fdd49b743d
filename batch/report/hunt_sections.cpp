#include <algorithm>

#include "batch/report/sections.hpp"
#include "src/engine/solve.hpp"
#include "src/puzzle/score.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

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
  page.chart("Distinct boards of each score or better, with 95% intervals.",
             range_chart(finds, "finds a core-hour", Scaling::logarithmic));
  page.chart("The expected work for one find, with 95% intervals.",
             range_chart(times, "core-hours", Scaling::logarithmic));
}

/// Where its rounds begin, and how alike they are.
void add_manner(Page& page, const Puzzle& puzzle, const Arm& arm) {
  std::vector<std::string> sentences;
  if (const std::optional<Recipe> recipe = arm.variant.repeatable_recipe()) {
    const Board& start = arm.best.given.empty() ? puzzle.pinned_board() : arm.best.given;
    sentences.push_back(
        fmt::format("Its beams begin {}.",
                    describe_turn(puzzle.grid, start, beam_options_of(*recipe).order())));
  }
  if (!arm.best.origin.empty())
    sentences.emplace_back("The work of finding their starts is not counted here.");
  if (const double cells = arm.cells_in_common(); !std::isnan(cells))
    sentences.push_back(
        fmt::format("Among its first hundred rounds, a board typically has {:.0f} of the cells "
                    "that it filled in common with the nearest other.",
                    cells));
  if (!sentences.empty()) page.say("{}", join(sentences, " "));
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

void add_yields(Page& page, const Report& report, const Cohort& cohort) {
  for (const Arm& arm : cohort.arms) {
    if (!arm.kind().has_yield) continue;
    const Yield& yield = arm.yield;
    std::vector<Chance> chances =
        yield.chances(Yield::scores_listed, score_bound(report.digest.puzzles[cohort.key.puzzle]));
    for (const Budget& target : report.options.targets) {
      const std::optional<Chance> wanted = yield.chance(target.target_on(cohort.grid()));
      if (wanted && std::ranges::count(chances, wanted->score, &Chance::score) == 0)
        chances.push_back(*wanted);
    }
    std::ranges::sort(chances, {}, &Chance::score);
    page.heading(3, "The yield of " + arm.name());
    add_manner(page, report.digest.puzzles[cohort.key.puzzle], arm);
    if (chances.empty()) {
      page.say("{} gave only near copies of their starts.", counted(yield.rounds(), "round"));
      continue;
    }
    const auto repeat = report.digest.replay_command(arm.variant, arm.best_place);
    page.say("{} in {} gave {}.{}{}", counted(yield.rounds(), "round"),
             core_duration(yield.core_seconds()), counted(yield.scores().count(), "new board"),
             chances.back().extrapolated()
                 ? " The score that no round has reached is extrapolated from the lower ones."
                 : "",
             repeat ? fmt::format(
                          " To repeat the best, {}{}:", arm.best.score,
                          arm.best.found_nothing_new() ? ", which is a near copy of a start" : "")
                    : "");
    if (repeat) page.emplace_back(Paragraph{*repeat, Paragraph::Style::command});
    page.emplace_back(yield_table(chances));
    add_yield_charts(page, chances);
  }
}

}  // namespace e2lab
