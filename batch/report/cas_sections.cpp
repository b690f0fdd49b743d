#include <algorithm>

#include "batch/record/fields.hpp"
#include "batch/report/sections.hpp"
#include "src/puzzle/score.hpp"

namespace e2lab {
namespace {

using Arms = std::vector<const Arm*>;

void add_band(Page& page, const Cohort& cohort, const Arms& arms) {
  Table table{{"variant", "boards", "band", "mean", "reported band", "reported mean"}};
  for (const Arm* arm : arms) {
    const std::vector<std::string> figures = published_figures("published-cas.tsv", *arm, cohort);
    table.rows.push_back({arm->variant.name, std::to_string(arm->samples.size()),
                          fmt::format("{} to {}", arm->score.least(), arm->score.most()),
                          fixed(arm->score.mean(), 1),
                          figures.empty() ? "-" : fmt::format("{} to {}", figures[0], figures[1]),
                          figures.empty() ? "-" : figures[2]});
  }
  page.heading(3, "CAS: the band");
  page.say(
      "Each variant on all its own frames. Reported figures are Raphaël Anjou's, for the "
      "official puzzle with its five clues.");
  page.emplace_back(std::move(table));
}

void add_head_to_head(Page& page, const Arm& champion, const Arms& arms) {
  Table table{{"match", "frames", "wins/ties/losses", "mean margin", "95% interval", "smallest",
               "largest"}};
  for (const Arm* arm : arms) {
    const Paired paired = paired_on(shared_cases(champion, *arm), champion, *arm);
    const Moments& margin = paired.difference;
    if (arm == &champion || margin.count() == 0) continue;
    table.rows.push_back({champion.name() + " against " + arm->name(),
                          std::to_string(margin.count()), record_text(paired),
                          fixed(margin.mean(), 1, true), interval_text(paired.interval(), true),
                          fixed(margin.least(), 0, true), fixed(margin.most(), 0, true)});
  }
  if (table.rows.empty()) return;
  page.heading(3, "CAS: head-to-head");
  page.say("Wins and margins of {} over each other arm, from the same frames.",
           champion.variant.name);
  page.emplace_back(std::move(table));
}

void add_rings(Page& page, const Standing& standing, Arms arms) {
  std::erase_if(arms, [](const Arm* arm) { return arm->rings.empty(); });
  if (arms.empty()) return;
  const Shown shown(standing, arms, max_series);
  Table table{{"variant", "ring", "pool", "breaks", "fits a cell", "cells with no fit",
               "proved optimal", "gap to the bound"}};
  const auto percent = [](const Moments& share) {
    return share.count() == 0 ? "-" : fixed(100 * share.mean(), 0) + '%';
  };
  std::vector<Series> losses;
  std::vector<Series> fits;
  for (const Arm* arm : arms) {
    losses.push_back(line_of(*arm));
    fits.push_back(line_of(*arm));
    for (const auto& [ring, summary] : arm->rings) {
      table.rows.push_back({arm->variant.name, std::to_string(ring), fixed(summary.pool.mean(), 0),
                            fixed(summary.breaks.mean(), 1), fixed(summary.fits.mean(), 2),
                            percent(summary.starved), percent(summary.proved),
                            fixed(summary.gap.mean(), 1)});
      losses.back().points.emplace_back(ring, summary.breaks.mean());
      fits.back().points.emplace_back(ring, summary.fits.mean());
    }
    if (std::ranges::count(shown.arms, arm) > 0) continue;
    losses.pop_back();
    fits.pop_back();
  }
  page.heading(3, "CAS: losses by ring");
  page.say(
      "Means, before any repair. The pool is the pieces unused when the ring begins. A fit is an "
      "unused piece that matches every placed neighbour of a cell; few fits mean that the ring is "
      "starved. The last two columns are the MIP's.");
  page.emplace_back(std::move(table));
  page.chart("Breaks inside each ring and against the ring around it." + shown.note,
             line_chart(losses, {"ring"}, {"mean breaks", Scaling::from_zero}));
  page.chart("Starvation: the unused pieces that fit a cell." + shown.note,
             line_chart(fits, {"ring"}, {"mean fits a cell", Scaling::from_zero}));
}

Arms cas_arms(const Standing& standing) {
  Arms arms = standing.order();
  std::erase_if(arms,
                [&](const Arm* arm) { return arm->rings.empty() && !standing.cohort->key.framed; });
  return arms;
}

}  // namespace

std::string band_answer(const Standing& standing) {
  const Arms arms = standing.order();
  const auto first = std::ranges::find_if(arms, [](const Arm* arm) { return !arm->rings.empty(); });
  if (first == arms.end() || (*first)->runs < 2) return "";
  const Arm* plain = standing.cohort->arm("cas");
  const Arm& arm = plain != nullptr ? *plain : **first;
  const std::vector<std::string> figures =
      published_figures("published-cas.tsv", arm, *standing.cohort);
  return fmt::format(
      " The band of {} is {} to {}{}.", arm.name(), arm.score.least(), arm.score.most(),
      figures.empty() ? "" : fmt::format(" (reported: {} to {})", figures[0], figures[1]));
}

void add_cas(Page& page, const Standing& standing) {
  const Cohort& cohort = *standing.cohort;
  const Arms arms = cas_arms(standing);
  if (arms.empty()) return;
  const Arm* cas = cohort.arm("cas");
  add_band(page, cohort, arms);
  add_head_to_head(page, cas != nullptr ? *cas : *arms.front(), arms);
  add_rings(page, standing, arms);
}

void add_frames(Page& page, const Report& report, const Standing& standing) {
  constexpr std::size_t most_columns = 7;
  const Cohort& cohort = *standing.cohort;
  if (cohort.frame_boards.empty()) return;
  const Shown shown(standing, cas_arms(standing), most_columns);
  Table table{{"frame", "puzzle", "seed"}};
  for (const Arm* arm : shown.arms) table.header.push_back(arm->name());
  const bool wants_links = !report.options.brief || !cohort.frames_left_out;
  bool linked = true;
  for (const auto& [key, boards] : cohort.frame_boards) {
    const Puzzle& puzzle = report.digest.puzzles[std::get<1>(key)];
    auto& row = table.rows.emplace_back(std::vector<Cell>{
        std::to_string(std::get<2>(key)), puzzle.name, std::to_string(std::get<0>(key))});
    for (const Arm* arm : shown.arms) {
      const auto board = boards.find(arm->variant.name);
      if (board == boards.end()) {
        row.emplace_back("-");
        continue;
      }
      row.emplace_back(std::to_string(score(puzzle.grid, puzzle.edges(board->second))),
                       wants_links ? link_if_any(puzzle, board->second) : "");
      linked = linked && !row.back().link.empty();
    }
  }
  page.heading(3, "CAS: each frame");
  page.say("{}{}{}",
           linked        ? "Each score links to its board in the viewer."
           : wants_links ? "A link cannot hold this many colours; export gives the boards."
                         : "The HTML page links each score to its board, and so does --frames.",
           cohort.frames_left_out
               ? fmt::format(" These are the first {}; --frames lists more, and export gives all.",
                             table.rows.size())
               : "",
           shown.note);
  page.emplace_back(std::move(table));
}

}  // namespace e2lab
