#pragma once

#include "batch/report/charts.hpp"
#include "batch/report/report.hpp"

// Each `add_` function adds its part of a report, or nothing if there are no such runs.

namespace e2lab {

/// The answers, the best board, the command that repeats it, and the warnings.
void add_answer(Page& page, const Report& report, bool with_board);
void add_sizes(Page& page, const Report& report);
void add_ranking(Page& page, const Standing& standing);
void add_effects(Page& page, const Report& report, const Standing& standing);
void add_sweeps(Page& page, const Standing& standing);
void add_instances(Page& page, const Report& report, const Standing& standing);
void add_time_to_target(Page& page, const Report& report, const Standing& standing);
void add_leaders_convergence(Page& page, const Standing& standing);
void add_families(Page& page, const Standing& standing);
void add_cas(Page& page, const Standing& standing);
void add_frames(Page& page, const Report& report, const Standing& standing);
void add_starts(Page& page, const Report& report, const Cohort& cohort);
void add_solves(Page& page, const Report& report, const Cohort& cohort);
void add_yields(Page& page, const Report& report, const Cohort& cohort);

/// The published figures of a built-in variant, as they stand in that file of data/. Empty if it
/// has none, or if the arm is another algorithm or ran on other pieces.
std::vector<std::string> published_figures(std::string_view file, const Arm& arm,
                                           const Cohort& cohort);

/// " The band of cas is 428 to 437 ...", or nothing for a study without CAS.
std::string band_answer(const Standing& standing);
inline Series line_of(const Arm& arm, std::vector<std::pair<double, double>> points = {}) {
  return {.label = arm.name(), .points = std::move(points), .style = arm.line_style};
}
Figure best_drawing(const Report& report, const Arm& arm, const std::string& title,
                    Figure::Size size = Figure::Size::board);
/// What the variants are compared with: "baseline", "parent", or where some have none, "rival".
std::string rival_word(const Report& report, const Standing& standing);
/// The median width of a timed beam; 0 for any other search.
double width_of(const Record& search, const VariantEntry& variant, const Puzzle& puzzle);
Table leading_table(const Standing& standing, std::size_t most_rows);
Table yield_table(const std::vector<Chance>& chances);
std::string capitalised_title(const Report& report, const Cohort& cohort);

/// A chart shows no more rows; its table has them all.
inline constexpr std::size_t max_chart_rows = 40;

/// The arms that a chart has room for.
struct Shown {
  /// `arms` come best first. It keeps the best, and whatever they are compared with.
  Shown(const Standing& standing, const std::vector<const Arm*>& arms, std::size_t most);

  std::vector<const Arm*> arms;
  /// For the caption: what is left out, or nothing.
  std::string note;
};

/// "+1.2 to +3.4", or "-" if there is no interval.
std::string interval_text(Interval interval, bool with_sign);
/// ", with its 95% interval", or nothing if no row has one to draw.
std::string interval_note(const std::vector<RangeRow>& rows);
std::string record_text(const Paired& paired);

}  // namespace e2lab
