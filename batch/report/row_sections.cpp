#include <algorithm>

#include "batch/record/fields.hpp"
#include "batch/report/paced_sizes.hpp"
#include "batch/report/sections.hpp"
#include "src/beam/schedule.hpp"

// The rows that are shown one by one.

namespace e2lab {
namespace {

std::string cut_note(const Cohort& cohort) {
  return cohort.listed.size() < Cohort::most_listed
             ? ""
             : fmt::format(" It lists at most {}; export gives all.", Cohort::most_listed);
}

}  // namespace

double width_of(const Record& search, const VariantEntry& variant, const Puzzle& puzzle) {
  return static_cast<double>(median_width(paced_sizes(search, variant, puzzle)));
}

void add_starts(Page& page, const Report& report, const Cohort& cohort) {
  const bool has_proofs = cohort.arms[0].kind().has_proofs;
  Table table{{"from", "start", "score", "gain", "cells changed", "near copy",
               has_proofs ? "proved optimal" : "to repeat it"}};
  for (const auto& [order, row] : cohort.listed) {
    const auto& [record, place] = row;
    if (record.origin.empty()) continue;
    table.rows.push_back(
        {record.source + (cohort.arms.size() > 1 ? ", by " + record.variant : ""),
         std::to_string(record.start_score),
         {std::to_string(record.score),
          report.options.brief
              ? ""
              : link_if_any(report.digest.puzzles[cohort.key.puzzle], record.board)},
         fixed(record.lift, 0, record.lift != 0),
         record.changed == missing ? "-" : std::to_string(record.changed),
         record.near_copy == missing ? "unknown"
         : record.near_copy == 1     ? "yes"
                                     : "no",
         has_proofs ? proofs_text(record, 3)
                    : report.digest.replay_command(report.digest.variants[order[2]], place)
                          .value_or("-")});
  }
  if (table.rows.empty()) return;
  page.heading(3, "Each board against its start");
  page.say(
      "The best come first. A near copy differs from a start in few cells, and is no better.{}",
      cut_note(cohort));
  page.emplace_back(std::move(table));
}

void add_solves(Page& page, const Report& report, const Cohort& cohort) {
  Table table{{"seed", "search", "width", "time", "score", "to repeat it"}};
  Series beams{"beams", {}, {}, false};
  for (const auto& [order, row] : cohort.listed) {
    const auto& [search, place] = row;
    if (!search.origin.empty()) continue;
    const double width = width_of(search, report.digest.variants[order[2]],
                                  report.digest.puzzles[cohort.key.puzzle]);
    if (width > 0) beams.points.emplace_back(width, search.score);
    table.rows.push_back(
        {std::to_string(search.seed), width > 0 ? "beam" : "exact",
         width > 0 ? compact(width) : "-", duration(search.seconds), std::to_string(search.score),
         report.digest.replay_command(report.digest.variants[order[2]], place).value_or("-")});
  }
  if (table.rows.empty()) return;
  page.say(
      "A solve runs short searches first, and then one beam with all the time that is left. A beam "
      "fits its width to the time, cell by cell: this is the median, and export --table widths has "
      "them all.{}",
      cut_note(cohort));
  page.emplace_back(std::move(table));
  if (beams.points.size() > 1)
    page.chart("Each beam's score against its width.",
               line_chart({beams}, {"width", Scaling::logarithmic}, {"score"}));
}

}  // namespace e2lab
