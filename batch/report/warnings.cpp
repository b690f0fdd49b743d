#include "batch/report/report.hpp"

#include <algorithm>

#include "batch/report/page.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

using Names = std::vector<std::string>;
constexpr std::size_t most_named = 3;

template <class Test>
Names arms_where(const Cohort& cohort, const Test& passes) {
  Names names;
  for (const Arm& arm : cohort.arms) {
    if (passes(arm)) names.push_back(arm.name());
  }
  return names;
}

std::string of_budgets(const Cohort& cohort) {
  std::map<std::string, Names> by_budget;
  for (const Arm& arm : cohort.arms) {
    if (arm.variant.budget() != Budget{})
      by_budget[arm.variant.budget().text()].push_back(arm.name());
  }
  if (by_budget.size() < 2) return "";
  Names groups;
  for (const auto& [budget, names] : by_budget)
    groups.push_back(fmt::format("{} ({})", listed(names, 1), budget));
  return fmt::format("The budgets differ, so a lead may be only more work: {}.",
                     listed(groups, most_named));
}

/// Says how many runs of each variant `count` counts, after `what`.
std::string of_some_runs(const Cohort& cohort, std::uint64_t Arm::*count, std::string_view what) {
  Names parts;
  for (const Arm& arm : cohort.arms) {
    if (arm.*count > 0)
      parts.push_back(fmt::format("{} of the {} of {}", arm.*count, arm.runs, arm.variant.name));
  }
  return parts.empty() ? "" : fmt::format("{}: {}.", what, listed(parts, most_named));
}

/// An imported run has no budget, so only its time shows unequal work.
std::string of_imported_times(const Cohort& cohort) {
  constexpr double most_ratio = 1.25;
  constexpr double least_seconds = 0.001;
  std::map<double, const Arm*> by_time;
  for (const Arm& arm : cohort.arms) {
    if (arm.core_seconds.count() > 0) by_time.emplace(arm.core_seconds.mean(), &arm);
  }
  if (std::ranges::all_of(by_time, [](const auto& each) { return each.second->kind().is_ours; }))
    return "";
  const auto& [least, fastest] = *by_time.begin();
  const auto& [most, slowest] = *by_time.rbegin();
  if (most <= most_ratio * least + least_seconds) return "";
  return fmt::format(
      "The times differ, so a lead may be only more work: a run of {} took {}, and one of {} {}.",
      slowest->variant.name, duration(most), fastest->variant.name, duration(least));
}

std::string of_repeats(const Cohort& cohort) {
  const Names names =
      arms_where(cohort, [](const Arm& arm) { return arm.samples.size() < arm.runs; });
  if (names.empty()) return "";
  return fmt::format(
      "Runs of {} repeat one another, and count once. More frames or puzzles add samples; those "
      "seeds did not.",
      listed(names, most_named));
}

/// Runs that are missing mislead where a variant's own mean would put it in another place.
std::string of_missing_runs(const Standing& standing) {
  const auto own_mean = [](const Place& place) { return place.arm->score.mean(); };
  const auto out_of_order = [&](const Place& above, const Place& below) {
    return own_mean(above) < own_mean(below) - 1e-9;
  };
  if (standing.shares_all() ||
      std::ranges::adjacent_find(standing.ranked, out_of_order) == standing.ranked.end())
    return "";
  return fmt::format(
      "The variants did not all run the same cases, and their own means give another order. They "
      "are ranked on the {} that they share.",
      standing.shared.size());
}

std::string of_unranked(const Standing& standing) {
  Names names;
  for (const Arm* arm : standing.unranked) {
    const Comparison* effect = standing.effect_of(*arm);
    if (effect == nullptr || effect->paired.difference.count() == 0 ||
        arm->score.mean() > standing.ranked.front().mean)
      names.push_back(arm->name());
  }
  return names.empty()
             ? ""
             : fmt::format("Not ranked, for too few cases in common with the other variants: {}.",
                           listed(names, most_named));
}

bool is_outdated(const Arm& arm) {
  return arm.kind().has_recipe() && !arm.variant.repeatable_recipe();
}

std::string of_revisions(const Cohort& cohort) {
  const Names outdated = arms_where(cohort, is_outdated);
  if (outdated.empty() || arms_where(cohort, [](const Arm& arm) {
                            return arm.variant.revision > 1 && !is_outdated(arm);
                          }).empty())
    return "";
  return fmt::format(
      "{} ran another revision of an operator than the other variants, which may be part of any "
      "difference.",
      listed(outdated, most_named));
}

std::string of_instruction_sets(const Cohort& cohort) {
  std::set<std::string> sets;
  std::string example;
  for (const Arm& arm : cohort.arms) {
    if (!arm.kind().is_ours) continue;
    Names rates;
    for (const auto& [isa, figures] : arm.by_isa) {
      sets.insert(isa);
      rates.push_back(fmt::format("{} on {}", compact(figures.iters_per_sec.mean()), isa));
    }
    if (rates.size() > 1 && arm.loops() && example.empty())
      example =
          fmt::format(" {} does {} iterations a second; a rate is of a variant's most used set.",
                      arm.name(), join(rates, " and "));
  }
  if (sets.size() < 2) return "";
  return fmt::format(
      "The runs used different instruction sets ({}), so their rates and times do not compare.{}",
      join({sets.begin(), sets.end()}, ", "), example);
}

/// A solve, a polish and the runs of earlier format versions were timed by the wall's clock.
std::string of_shared_cores(const Cohort& cohort) {
  // Less is what any system takes for itself now and then.
  constexpr double least_share = 0.2;
  constexpr double least_seconds = 0.25;
  double lost = 0;
  double all = 0;
  for (const Arm& arm : cohort.arms) {
    const double due = arm.variant.seconds * static_cast<double>(arm.runs);
    // A run that may end early has less than its due for that reason.
    const bool ran_out = arm.variant.budget() == Budget{.seconds = arm.variant.seconds} &&
                         arm.score.most() < cohort.grid().max_score() &&
                         arm.seconds.sum() > 0.9 * due;
    if (!ran_out || due - arm.core_seconds.sum() < least_share * due) continue;
    lost += due - arm.core_seconds.sum();
    all += due;
  }
  if (lost < least_seconds) return "";
  return fmt::format(
      "Searches with a budget in wall time shared their cores with other work, and waited for "
      "{:.0f}% of it.",
      100 * lost / all);
}

std::string of_unknown_copies(const Arm& arm) {
  const std::uint64_t unknown = arm.against_starts.difference.count() - arm.near_copy.count();
  if (unknown == 0) return "";
  return fmt::format(
      "The file lacks the distance from the start for {} of {}. Such a round may count as a find "
      "though it is a near copy, and meets a target only if it beats its start.",
      counted(unknown, "round"), arm.name());
}

std::string of_processors(const Digest& digest, const Cohort& cohort) {
  const bool timed =
      !arms_where(cohort, [](const Arm& arm) { return arm.variant.budget().timed(); }).empty();
  const bool mixed = std::ranges::any_of(digest.launches, [&](const Launch& launch) {
    return launch.cpu != digest.launches.front().cpu;
  });
  return timed && mixed ? "Timed runs were made on different processors, on which a second is not "
                          "the same work."
                        : "";
}

std::string of_unfinished(const Digest& digest) {
  // Variants that have come equally far stand together, so that all can be named.
  std::map<std::pair<std::uint64_t, std::uint64_t>, Names> by_progress;
  std::uint64_t lacking = 0;
  for (const auto& [variant, planned] : digest.planned) {
    lacking += planned.runs - planned.done;
    by_progress[{planned.done, planned.runs}].push_back(variant);
  }
  if (lacking == 0) return "";
  constexpr std::size_t most_listed = 20;
  Names parts;
  for (const auto& [progress, names] : by_progress)
    parts.push_back(fmt::format("{} of {} for {}", progress.first, progress.second,
                                listed(names, most_listed)));
  if (parts.size() > most_listed) {
    parts.resize(most_listed);
    parts.emplace_back("no fewer for the rest");
  }
  return fmt::format(
      "The study is unfinished, so its order may change. It lacks {}; done are {}. The command "
      "that "
      "began it resumes it.",
      counted(lacking, "planned run"), join(parts, "; "));
}

}  // namespace

std::vector<std::string> warnings_of(const Digest& digest, const std::vector<Standing>& standings) {
  std::vector<std::pair<std::string, Names>> found;
  for (const Standing& standing : standings) {
    const Cohort& cohort = *standing.cohort;
    Names warnings;
    for (const Arm& arm : cohort.arms)
      warnings.insert(warnings.end(),
                      {repeats_warning(arm.yield, arm.name()), of_unknown_copies(arm)});
    warnings.push_back(of_shared_cores(cohort));
    if (cohort.competes())
      warnings.insert(warnings.begin(),
                      {of_some_runs(cohort, &Arm::unverified,
                                    "Scores that were imported without a board are unverified"),
                       of_some_runs(cohort, &Arm::partial,
                                    "A partial board counts with its score, and is no best board"),
                       of_budgets(cohort), of_imported_times(cohort), of_missing_runs(standing),
                       of_unranked(standing), of_repeats(cohort), of_revisions(cohort),
                       of_instruction_sets(cohort), of_processors(digest, cohort)});
    for (const std::string& warning : warnings) {
      if (warning.empty()) continue;
      const auto same =
          std::ranges::find(found, warning, [](const auto& entry) { return entry.first; });
      (same != found.end() ? *same : found.emplace_back(warning, Names()))
          .second.push_back(digest.title(cohort));
    }
  }
  Names warnings = {of_unfinished(digest)};
  std::erase(warnings, "");
  for (const auto& [warning, titles] : found)
    warnings.push_back(titles.size() == standings.size()
                           ? warning
                           : fmt::format("On {}: {}", listed(titles, 1), warning));
  return warnings;
}

}  // namespace e2lab
