#include "batch/report/report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "batch/record/fields.hpp"
#include "batch/report/sections.hpp"
#include "src/formats/draw.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

using Children = std::map<std::string, std::vector<const VariantEntry*>>;

void add_branch(Table& table, Children& children, const VariantEntry& variant,
                const std::string& twig, const std::string& indent) {
  table.rows.push_back({twig + variant.name, variant.family, variant.change, variant.about});
  const auto own = std::exchange(children[variant.name], {});
  for (const VariantEntry* child : own) {
    const bool last = child == own.back();
    add_branch(table, children, *child, indent + (last ? "└ " : "├ "),
               indent + (last ? "  " : "│ "));
  }
}

void add_best_boards(Page& page, const Cohort& cohort, const StoreReader& reader) {
  constexpr std::size_t most_boards = 3;
  std::vector<const Arm*> arms = cohort.ranked();
  std::ranges::stable_sort(arms, std::greater{}, [](const Arm* arm) { return arm->best.score; });
  arms.resize(std::min(arms.size(), most_boards));
  page.emplace_back(Heading{3, "The best boards"});
  Table table{{"variant", "score", "puzzle", "seed", "frame", "rim faults"}};
  Page drawings;
  for (const Arm* arm : arms) {
    const Record& best = arm->best;
    const Puzzle& puzzle = reader.puzzle(best.puzzle);
    const std::string link = link_if_any(puzzle, best.board);
    table.rows.push_back({best.variant,
                          {std::to_string(best.score), link},
                          best.puzzle,
                          std::to_string(best.seed),
                          best.frame < 0 ? "-" : std::to_string(best.frame),
                          std::to_string(best.rim_faults)});
    drawings.emplace_back(Figure{{fmt::format("{}: {} of {}, with its breaks marked", best.variant,
                                              best.score, cohort.grid.max_score()),
                                  link},
                                 draw_svg(puzzle, puzzle.edges(best.board)),
                                 true});
  }
  page.emplace_back(std::move(table));
  page.insert(page.end(), drawings.begin(), drawings.end());
}

void add_cohort(Page& page, const Cohort& cohort, const StoreReader& reader, int target) {
  constexpr std::size_t most_named = 12;
  const std::vector<std::string> puzzles(cohort.puzzles.begin(), cohort.puzzles.end());
  page.emplace_back(Heading{
      2, fmt::format("{}x{} under {} rules", cohort.grid.width, cohort.grid.height, cohort.rules)});
  page.emplace_back(Paragraph{fmt::format(
      "On {}. A perfect board scores {}.{}",
      puzzles.size() <= most_named ? join(puzzles, ", ")
                                   : fmt::format("{} puzzles", puzzles.size()),
      cohort.grid.max_score(),
      cohort.rules == "study"
          ? " These rules allow an illegal rim, so the scores cannot be put beside legal ones."
          : "")});
  add_yields(page, cohort, reader);
  add_ranking(page, cohort);
  add_effects(page, cohort);
  add_families(page, cohort);
  add_time_to_target(page, cohort, target);
  add_cas(page, cohort, reader);
  add_best_boards(page, cohort, reader);
}

void add_provenance(Page& page, const Catalog& catalog) {
  Table recipes{{"variant", "budget", "recipe"}};
  for (const VariantEntry& variant : named_by_revision(catalog.variants))
    recipes.rows.push_back({variant.name, variant.budget().text(), variant.recipe});
  Table launches{{"time", "version", "engine signature", "processor", "instruction set", "threads",
                  "command"}};
  for (const Launch& launch : catalog.launches) {
    launches.rows.push_back({launch.time, launch.version, launch.engine_signature, launch.cpu,
                             launch.isa, std::to_string(launch.threads), launch.command});
  }
  page.insert(page.end(), {Heading{2, "Provenance"}, std::move(recipes), std::move(launches)});
}

}  // namespace

Table lineage_table(const std::vector<VariantEntry>& variants) {
  Children children;
  std::set<std::string> names;
  for (const VariantEntry& variant : variants) {
    children[variant.parent].push_back(&variant);
    names.insert(variant.name);
  }
  Table table{{"variant", "family", "change", "about"}};
  for (VariantEntry root : variants) {
    if (names.contains(root.parent)) continue;
    if (!root.parent.empty()) root.change = fmt::format("from {}, {}", root.parent, root.change);
    add_branch(table, children, root, "", "");
  }
  return table;
}

Page report_page(const std::string& title, StoreReader& reader, const ReportOptions& options) {
  const std::vector<Cohort> cohorts = digest(reader, options.frames);
  std::size_t runs = 0;
  for (const Cohort& cohort : cohorts) {
    for (const Arm& arm : cohort.arms) runs += arm.runs.size();
  }
  Page page = {
      Heading{1, "e2lab report: " + title},
      Paragraph{fmt::format("{} run{}. Every score is a fresh rescore of the stored board.", runs,
                            runs == 1 ? "" : "s")}};
  if (runs == 0) return page;
  page.insert(page.end(), {Heading{2, "What stacks on what"},
                           lineage_table(named_by_revision(reader.catalog().variants))});
  for (const Cohort& cohort : cohorts) add_cohort(page, cohort, reader, options.target);
  add_provenance(page, reader.catalog());
  return page;
}

}  // namespace e2lab
