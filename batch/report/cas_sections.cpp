#include <fmt/format.h>

#include <algorithm>

#include "batch/record/fields.hpp"
#include "batch/report/charts.hpp"
#include "batch/report/published.hpp"
#include "batch/report/sections.hpp"

namespace e2lab {
namespace {

using Arms = std::vector<const Arm*>;

void add_band(Page& page, const Cohort& cohort, const Arms& arms) {
  Table table{{"variant", "boards", "band", "mean", "reported band", "reported mean"}};
  for (const Arm* arm : arms) {
    const std::vector<std::string> figures = published_figures("published-cas.tsv", *arm, cohort);
    table.rows.push_back({arm->variant.name, std::to_string(arm->runs.size()),
                          fmt::format("{} to {}", arm->score.least(), arm->score.most()),
                          fixed(arm->score.mean(), 1),
                          figures.empty() ? "-" : fmt::format("{} to {}", figures[0], figures[1]),
                          figures.empty() ? "-" : figures[2]});
  }
  page.emplace_back(Heading{3, "CAS: the band"});
  page.emplace_back(Paragraph{
      "Reported figures are Raphaël Anjou's, for the official puzzle with its five clues."});
  page.emplace_back(std::move(table));
}

void add_head_to_head(Page& page, const Arm& champion, const Arms& arms) {
  Table table{{"opponent", "frames", "wins/ties/losses", "mean margin", "95% interval", "smallest",
               "largest"}};
  for (const Arm* arm : arms) {
    const Paired paired = champion.against(*arm);
    const Moments& margin = paired.difference;
    if (arm == &champion || margin.count() == 0) continue;
    table.rows.push_back({arm->variant.name, std::to_string(margin.count()), record_text(paired),
                          fixed(margin.mean(), 1, true), interval_text(margin, true),
                          fixed(margin.least(), 0, true), fixed(margin.most(), 0, true)});
  }
  if (table.rows.empty()) return;
  page.emplace_back(Heading{3, "CAS: head-to-head"});
  page.emplace_back(Paragraph{fmt::format(
      "Wins and margins of {} over each other arm, from the same frames.", champion.variant.name)});
  page.emplace_back(std::move(table));
}

void add_rings(Page& page, const Arms& arms) {
  Table table{{"variant", "ring", "pool", "breaks", "fits a cell", "cells with no fit",
               "proved optimal", "gap to the bound"}};
  const auto percent = [](const Moments& share) {
    return share.count() == 0 ? "-" : fixed(100 * share.mean(), 0) + '%';
  };
  std::vector<Series> losses;
  std::vector<Series> fits;
  for (const Arm* arm : arms) {
    if (arm->rings.empty()) continue;
    losses.push_back({arm->variant.name});
    fits.push_back({arm->variant.name});
    for (const auto& [ring, summary] : arm->rings) {
      table.rows.push_back({arm->variant.name, std::to_string(ring), fixed(summary.pool.mean(), 0),
                            fixed(summary.breaks.mean(), 1), fixed(summary.fits.mean(), 2),
                            percent(summary.starved), percent(summary.proved),
                            fixed(summary.gap.mean(), 1)});
      losses.back().points.emplace_back(ring, summary.breaks.mean());
      fits.back().points.emplace_back(ring, summary.fits.mean());
    }
  }
  if (losses.empty()) return;
  losses.resize(std::min(losses.size(), max_series));
  fits.resize(losses.size());
  page.emplace_back(Heading{3, "CAS: losses by ring"});
  page.emplace_back(
      Paragraph{"Means, before any repair. The pool is the pieces unused when the ring begins. A "
                "fit is an unused piece that matches every "
                "placed neighbour of a cell; few fits mean that the ring is starved. The last two "
                "columns are the MIP's."});
  page.emplace_back(std::move(table));
  page.emplace_back(Figure{"Breaks inside each ring and against the ring around it.",
                           line_chart(losses, "ring", "mean breaks", false)});
  page.emplace_back(Figure{"Starvation: the unused pieces that fit a cell.",
                           line_chart(fits, "ring", "mean fits a cell", false)});
}

void add_frames(Page& page, const Cohort& cohort, Arms arms, const StoreReader& reader) {
  if (cohort.frame_boards.empty()) return;
  arms.resize(std::min(arms.size(), max_series));
  Table table{{"frame", "puzzle", "seed"}};
  for (const Arm* arm : arms) table.header.push_back(arm->variant.name);
  for (const auto& [key, boards] : cohort.frame_boards) {
    const Puzzle& puzzle = reader.puzzle(reader.catalog().puzzles[key.puzzle].name);
    auto& row = table.rows.emplace_back(
        std::vector<Cell>{std::to_string(key.frame), puzzle.name, std::to_string(key.seed)});
    for (const Arm* arm : arms) {
      const Arm::Run* run = arm->find(key);
      row.push_back(run == nullptr ? Cell("-")
                                   : Cell(std::to_string(run->score),
                                          link_if_any(puzzle, boards.at(arm->variant.name))));
    }
  }
  page.emplace_back(Heading{3, "CAS: each frame"});
  page.emplace_back(Paragraph{fmt::format(
      "Each score links to its board in the viewer.{}",
      cohort.frames_left_out
          ? fmt::format(
                " These are the first {}; --frames lists more, and export gives every link.",
                table.rows.size())
          : "")});
  page.emplace_back(std::move(table));
}

}  // namespace

void add_cas(Page& page, const Cohort& cohort, const StoreReader& reader) {
  Arms arms;
  for (const Arm& arm : cohort.arms) {
    if (!arm.rings.empty() ||
        std::ranges::any_of(arm.runs, [](const Arm::Run& run) { return run.key.frame >= 0; }))
      arms.push_back(&arm);
  }
  if (arms.empty()) return;
  const Arm* cas = cohort.arm("cas");
  add_band(page, cohort, arms);
  add_head_to_head(page, cas != nullptr ? *cas : *arms.front(), arms);
  add_rings(page, arms);
  add_frames(page, cohort, arms, reader);
}

}  // namespace e2lab
