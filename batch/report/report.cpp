#include "batch/report/report.hpp"

#include <algorithm>
#include <filesystem>

#include "batch/plan/plan.hpp"
#include "batch/record/fields.hpp"
#include "batch/report/sections.hpp"
#include "src/formats/draw.hpp"
#include "src/util/error.hpp"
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

void add_best_boards(Page& page, const Report& report, const Standing& standing) {
  constexpr std::size_t most_boards = 3;
  std::vector<const Arm*> arms = standing.order();
  std::erase_if(arms, [](const Arm* arm) { return !arm->has_board(); });
  if (arms.empty()) return;
  std::ranges::stable_sort(arms, std::greater{}, [](const Arm* arm) { return arm->best.score; });
  arms.resize(std::min(arms.size(), most_boards));
  page.heading(3, "The best boards");
  Table table{{"variant", "score", "puzzle", "seed", "frame", "rim faults", "to repeat it"}};
  Page drawings;
  for (const Arm* arm : arms) {
    const Record& best = arm->best;
    const Puzzle& puzzle = report.digest.puzzles[arm->best_key.puzzle];
    const std::string link = link_if_any(puzzle, best.board);
    table.rows.push_back(
        {arm->name(),
         {std::to_string(best.score), link},
         best.puzzle,
         std::to_string(best.seed),
         best.frame < 0 ? "-" : std::to_string(best.frame),
         std::to_string(best.rim_faults),
         report.digest.replay_command(arm->variant, arm->best_place).value_or("-")});
    drawings.emplace_back(best_drawing(report, *arm, arm->name()));
  }
  page.emplace_back(std::move(table));
  page.insert(page.end(), drawings.begin(), drawings.end());
}

void add_cohort(Page& page, const Report& report, const Standing& standing) {
  constexpr std::size_t most_named = 12;
  const Cohort& cohort = *standing.cohort;
  page.heading(2, capitalised_title(report, cohort));
  if (!cohort.competes()) {
    add_starts(page, report, cohort);
    add_solves(page, report, cohort);
    add_yields(page, report, cohort);
    add_ranking(page, standing);
    if (!report.options.targets.empty()) add_time_to_target(page, report, standing);
    if (report.standings.size() > 1)
      page.emplace_back(best_drawing(report, cohort.best_arm(), "The best board"));
    return;
  }
  std::vector<std::string> puzzles;
  for (const int puzzle : cohort.puzzles) puzzles.push_back(report.digest.puzzles[puzzle].name);
  page.say("On {}: {}x{}, with {}. A perfect board scores {}.{}", listed(puzzles, most_named),
           cohort.key.width, cohort.key.height, counted(cohort.key.pins, "pin"),
           cohort.grid().max_score(),
           cohort.key.rules == "study"
               ? " These rules allow an illegal rim, so the scores cannot be put beside legal ones."
               : "");
  add_cas(page, standing);
  add_sweeps(page, standing);
  add_ranking(page, standing);
  add_leaders_convergence(page, standing);
  add_effects(page, report, standing);
  add_instances(page, report, standing);
  add_time_to_target(page, report, standing);
  add_families(page, standing);
  add_best_boards(page, report, standing);
  add_frames(page, report, standing);
}

void add_provenance(Page& page, const Digest& digest) {
  Table recipes{{"variant", "budget", "recipe"}};
  for (const VariantEntry& variant : digest.variants) {
    // Where the board tells rows apart, each has a recipe and a time of its own.
    if (variant.traits().told_by != RowKind::ToldBy::board)
      recipes.rows.push_back({variant.name, variant.budget().text(),
                              variant.recipe.empty() ? variant.kind : variant.recipe});
  }
  Table launches{{"time", "version", "engine signature", "processor", "instruction set", "threads",
                  "command"}};
  for (const Launch& launch : digest.launches) {
    launches.rows.push_back({launch.time, launch.version, launch.engine_signature, launch.cpu,
                             launch.isa, std::to_string(launch.threads), launch.command});
  }
  page.heading(2, "Provenance");
  std::uint64_t unverified = 0;
  for (const Cohort& cohort : digest.cohorts) {
    for (const Arm& arm : cohort.arms) unverified += arm.unverified;
  }
  page.say(
      "{}. {} is a fresh rescore of the stored board.", counted(digest.runs, "run"),
      unverified == 0
          ? "Every score"
          : fmt::format("{} of their scores came without a board, and are unverified. Every other",
                        unverified));
  if (!recipes.rows.empty()) page.emplace_back(std::move(recipes));
  page.emplace_back(std::move(launches));
}

}  // namespace

Figure best_drawing(const Report& report, const Arm& arm, const std::string& title,
                    Figure::Size size) {
  const Puzzle& puzzle = report.digest.puzzles[arm.best_key.puzzle];
  return {{fmt::format("{}: {} of {}, with its breaks marked", title, arm.best.score,
                       puzzle.grid.max_score()),
           link_if_any(puzzle, arm.best.board)},
          {draw_svg(puzzle, puzzle.edges(arm.best.board))},
          size};
}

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

Report::Report(Results& results, ReportOptions own_options)
    : options(std::move(own_options)),
      digest(results, options.chosen, options.frames),
      standings(e2lab::standings(digest, options.baseline)),
      warnings(warnings_of(digest, standings)) {
  for (const Budget& each : options.targets) require_reachable(each.target, digest.puzzles);
  // By rank, so that the leaders get the styles that are easiest to tell apart.
  std::map<std::string, std::size_t> styles;
  std::vector<std::string> names;
  for (const Standing& standing : standings) {
    for (const Arm* arm : standing.order()) {
      if (styles.try_emplace(arm->variant.name, styles.size()).second)
        names.push_back(arm->variant.name);
    }
  }
  for (Cohort& cohort : digest.cohorts) {
    for (Arm& arm : cohort.arms)
      arm.line_style = styles.contains(arm.variant.name) ? styles[arm.variant.name] : 0;
  }
  if (!options.baseline.empty() && !styles.contains(options.baseline))
    at_place("--baseline", [&] { refuse_choice("variant", options.baseline, names); });
}

std::set<int> Report::targets_of(const Cohort& cohort) const {
  std::set<int> given;
  for (const Budget& each : options.targets) given.insert(each.target_on(cohort.grid()));
  if (!given.empty()) return given;
  const int own = cohort.arms.front().variant.budget().target_on(cohort.grid());
  return {own > 0 && own <= cohort.grid().max_score() ? own : cohort.median_score()};
}

Page Report::page() const {
  std::vector<std::string> names;
  for (const std::string& file : digest.files)
    names.push_back(std::filesystem::path(file).filename());
  std::ranges::sort(names);
  Page page = {Heading{1, "e2lab report: " + listed(names, 3)}};
  add_answer(page, *this, true);
  if (digest.runs == 0) return page;
  page.emplace_back(Contents{});
  add_sizes(page, *this);
  for (const Standing& standing : standings) add_cohort(page, *this, standing);
  std::vector<VariantEntry> rivals = digest.variants;
  std::erase_if(rivals, [](const VariantEntry& variant) {
    return variant.traits().rival != RowKind::Rival::parent;
  });
  if (rivals.size() > 1)
    page.insert(page.end(), {Heading{2, "What stacks on what"}, lineage_table(rivals)});
  add_provenance(page, digest);
  page.caption_tables();
  return page;
}

Page Report::summary() const {
  Page page;
  add_answer(page, *this, false);
  if (standings.size() == 1 && standings.front().ranked.size() > 1)
    page.emplace_back(leading_table(standings.front(), warnings.empty() ? 8 : 4));
  page.say("For the whole report: {}, or add --html PAGE for charts.",
           shell_command({"report", as_argument(digest.files.front())}));
  return page;
}

}  // namespace e2lab
