#include <algorithm>

#include "batch/record/fields.hpp"
#include "batch/report/sections.hpp"
#include "src/puzzle/score.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

constexpr std::size_t most_answers = 3;

using Names = std::vector<std::string>;

/// What an answer is not about: "So far, with 2 of 4 variants, ".
std::string scope_of(const Standing& standing) {
  const Cohort& cohort = *standing.cohort;
  Names parts;
  if (cohort.missing_runs > 0) parts.emplace_back("so far");
  if (standing.ranked.size() < cohort.variants_in_all())
    parts.push_back(
        fmt::format("among {} of {} variants", standing.ranked.size(), cohort.variants_in_all()));
  return parts.empty() ? "" : join(parts, ", ") + ", ";
}

/// "a (also named b)".
std::string leader_names(const Standing& standing) {
  Names aliases;
  for (const Place& place : std::span(standing.ranked).subspan(1)) {
    if (place.against_leader.same_recipe) aliases.push_back(place.arm->name());
  }
  return standing.ranked.front().arm->name() +
         (aliases.empty() ? "" : fmt::format(" (also named {})", listed(aliases, 2)));
}

template <class Test>
Names rivals_where(const Standing& standing, const Test& passes) {
  Names names;
  for (const Place* place : standing.rivals()) {
    if (passes(*place)) names.push_back(place->arm->name());
  }
  return names;
}

std::string lead_answer(const Standing& standing) {
  const Place& leader = standing.ranked.front();
  const std::string mean = fmt::format(
      "the highest mean, {:.1f}{}", leader.mean,
      standing.shares_all()
          ? ""
          : fmt::format(" on the {} that all ran", counted(standing.shared.size(), "case")));
  const Names close = rivals_where(
      standing, [](const Place& place) { return place.against_leader.verdict() != "worse"; });
  if (const Names tied =
          rivals_where(standing, [&](const Place& place) { return place.mean == leader.mean; });
      !tied.empty())
    return fmt::format("{} ties with {} for {}, and a difference from {} is not established.",
                       leader_names(standing), listed(tied, 3), mean, listed(close, 3));
  const std::string text = fmt::format("{} has {}, ", leader_names(standing), mean);
  if (!close.empty())
    return text + fmt::format("but its lead over {} is not established.", listed(close, 3));
  return text + fmt::format("and its lead over {} is established.",
                            standing.winner() != nullptr
                                ? "every other variant"
                                : listed(rivals_where(standing, [](auto&) { return true; }), 3));
}

/// With several puzzles, whether the leads that are established on them carry over to others.
std::string instances_answer(const Standing& standing) {
  const std::vector<const Place*> rivals = standing.rivals();
  const std::uint64_t puzzles = rivals.front()->against_leader.over_instances.difference.count();
  if (puzzles < 2) return "";
  const auto is_behind = [](const Place& place) {
    return place.against_leader.verdict() == "worse";
  };
  const Names unsure = rivals_where(standing, [&](const Place& place) {
    return is_behind(place) && place.against_leader.verdict_over_instances() != "worse";
  });
  const std::string text = fmt::format(" Verdicts are over runs, on these {} puzzles", puzzles);
  if (rivals_where(standing, is_behind).empty()) return text + '.';
  return text + (unsure.empty()
                     ? "; over instances, the established leads hold."
                     : fmt::format("; over instances, its lead over {} is not established.",
                                   listed(unsure, 2)));
}

std::string ranking_answer(const Report& report, const Standing& standing) {
  const Place& leader = standing.ranked.front();
  const std::vector<const Place*> rivals = standing.rivals();
  std::string text = scope_of(standing);
  if (rivals.empty()) {
    return text + (leader.arm->runs == 1
                       ? fmt::format("{} scored {} in its one run.", leader_names(standing),
                                     leader.arm->score.most())
                       : fmt::format("{} has a mean of {:.1f} over {}.", leader_names(standing),
                                     leader.mean, counted(leader.score.count(), "sample")));
  }
  text += lead_answer(standing);
  if (const double seeds = rivals.front()->against_leader.seeds_needed(); !std::isnan(seeds))
    text += fmt::format(" About {} seeds would settle it against {}.", compact(seeds),
                        rivals.front()->arm->name());
  text += instances_answer(standing);
  const auto better = std::ranges::count(standing.effects, "better", &Comparison::verdict);
  const auto worse = std::ranges::count(standing.effects, "worse", &Comparison::verdict);
  if (standing.effects.size() > 1 && better + worse > 0) {
    const std::string rivals_are = rival_word(report, standing);
    text += fmt::format(
        " Against {}: {} better and {} worse, of {}.",
        rivals_are == "baseline" ? report.options.baseline : "their " + rivals_are + 's', better,
        worse, standing.effects.size());
  }
  return text;
}

std::string study_answer(const Report& report, const Standing& standing) {
  std::string text = ranking_answer(report, standing) + band_answer(standing);
  if (standing.unranked.size() > 1)
    return text + fmt::format(" {} variants ran too few of its cases to be ranked.",
                              standing.unranked.size());
  if (const Comparison* effect =
          standing.unranked.empty() ? nullptr : standing.effect_of(*standing.unranked.front()))
    text += fmt::format(" {} against {}, on {}: {}.", effect->arm->name(), effect->other->name(),
                        counted(effect->paired.difference.count(), "pair"), effect->verdict());
  return text;
}

/// Whether the boards got better than those that they came from.
std::string starts_answer(const Arm& arm) {
  const Paired& paired = arm.against_starts;
  return fmt::format(
      "{} improved {}{} of {}; {} stayed level and {} ended lower. The mean went from {:.1f} to "
      "{:.1f}, and the best is {}.{}",
      arm.name(), arm.kind().has_yield ? "on the start in " : "", paired.wins,
      counted(arm.runs, arm.kind().has_yield ? "round" : "board"), paired.ties, paired.losses,
      arm.start_score.mean(), arm.score.mean(), arm.score.most(),
      arm.optimal.sum() > 0 ? fmt::format(" Proved optimal: {}.", arm.optimal.sum()) : "");
}

std::string solve_answer(const Report& report, const Cohort& cohort) {
  double seconds = 0;
  std::uint64_t searches = 0;
  for (const Arm& arm : cohort.arms) {
    seconds += arm.seconds.sum();
    searches += arm.runs;
  }
  const Record& best = cohort.best_arm().best;
  const double width =
      width_of(best, cohort.best_arm().variant, report.digest.puzzles[cohort.key.puzzle]);
  return fmt::format("{} search{} in {} reached {}, by {}.", searches, searches == 1 ? "" : "es",
                     duration(seconds), best.score,
                     width > 0 ? "a beam of width " + compact(width) : "the exact search");
}

std::string hunt_answer(const Report& report, const Cohort& cohort) {
  int best = 0;
  std::uint64_t rounds = 0;
  double seconds = 0;
  std::vector<const Yield*> yields;
  for (const Arm& arm : cohort.arms) {
    rounds += arm.yield.rounds();
    best = std::max(best, arm.yield.best());
    seconds += yields.emplace_back(&arm.yield)->core_seconds();
  }
  const std::string work = counted(rounds, "round") + " in " + core_duration(seconds);
  if (best == 0) return work + " found no new board.";
  std::string text = fmt::format("{} reached {}{}.", work, best,
                                 best < cohort.best_arm().best.score ? " with a new board" : "");
  const int wanted =
      report.options.targets.empty() ? best + 1 : *report.targets_of(cohort).rbegin();
  if (wanted > best + Yield::furthest_forecast)
    return fmt::format("{} A {} is too far above that for a forecast.", text, wanted);
  const std::optional<std::size_t> chosen = most_promising(yields, wanted);
  if (!chosen || wanted > score_bound(report.digest.puzzles[cohort.key.puzzle])) return text;
  return fmt::format("{} A {} is expected in {}{}.", text, wanted,
                     describe(yields[*chosen]->chance(wanted).value()),
                     yields.size() > 1 ? ", from " + cohort.arms[*chosen].name() : "");
}

std::string answer_of(const Report& report, const Standing& standing) {
  const Cohort& cohort = *standing.cohort;
  if (cohort.competes()) return study_answer(report, standing);
  Names sentences;
  for (const Arm& arm : cohort.arms) {
    if (arm.against_starts.difference.count() > 0) sentences.push_back(starts_answer(arm));
  }
  if (cohort.arms[0].kind().has_yield) sentences.push_back(hunt_answer(report, cohort));
  if (sentences.empty()) sentences.push_back(solve_answer(report, cohort));
  return join(sentences, " ");
}

/// Scores of unlike cohorts cannot be ranked. A reader wants the largest puzzle's legal boards
/// first.
std::vector<const Standing*> by_interest(const Report& report) {
  std::vector<const Standing*> standings;
  for (const Standing& standing : report.standings) standings.push_back(&standing);
  std::ranges::stable_sort(standings, std::greater{}, [](const Standing* standing) {
    const Cohort& cohort = *standing->cohort;
    return std::tuple(cohort.key.rules == "legal", cohort.grid().cells(),
                      cohort.best_arm().best.score);
  });
  return standings;
}

void add_best_run(Page& page, const Digest& digest, const Arm& arm, bool with_link) {
  const Record& best = arm.best;
  const Puzzle& puzzle = digest.puzzles[arm.best_key.puzzle];
  const auto repeat = digest.replay_command(arm.variant, arm.best_place);
  std::string origin =
      best.source.empty() ? "It was imported." : "It came from " + best.source + '.';
  if (arm.kind().has_recipe())
    origin = "Another revision of its search made it, which this release cannot repeat.";
  page.say("The best board scores {} of {}{}{}: {} on {}, seed {}{}. {}", best.score,
           puzzle.grid.max_score(), best.rim_faults > 0 ? ", with an illegal rim" : "",
           best.found_nothing_new() ? ", and is a near copy of a start" : "", arm.variant.name,
           best.puzzle, best.seed, best.frame < 0 ? "" : fmt::format(", frame {}", best.frame),
           repeat ? "To repeat it:" : origin);
  if (repeat) page.emplace_back(Paragraph{*repeat, Paragraph::Style::command});
  if (const std::string link = link_if_any(puzzle, best.board); with_link && !link.empty())
    page.emplace_back(Paragraph{link, Paragraph::Style::address});
}

}  // namespace

std::string capitalised_title(const Report& report, const Cohort& cohort) {
  return (cohort.competes() ? "On " : "A ") + report.digest.title(cohort);
}

void add_answer(Page& page, const Report& report, bool with_board) {
  const Digest& digest = report.digest;
  const auto add_rounds_under_way = [&] {
    if (!digest.under_way.empty())
      page.say("Rounds under way, as last saved: {}.", describe(digest.under_way));
  };
  if (digest.runs == 0) {
    page.say("0 runs.");
    add_rounds_under_way();
    for (const std::string& warning : report.warnings) page.warn(warning);
    return;
  }
  std::vector<const Standing*> standings = by_interest(report);
  const Arm& arm = standings.front()->cohort->best_arm();
  const bool has_board = arm.has_board();
  if (has_board && with_board)
    page.emplace_back(best_drawing(report, arm, "The best board", Figure::Size::beside));

  const std::size_t answers = std::min(report.standings.size(), most_answers);
  standings.resize(answers);
  for (const Standing* standing : standings) {
    page.emplace_back(Paragraph{fmt::format("{}: {}", capitalised_title(report, *standing->cohort),
                                            answer_of(report, *standing)),
                                Paragraph::Style::answer});
  }
  add_rounds_under_way();
  if (answers < report.standings.size())
    page.say("Runs on unlike puzzles are kept apart; the report has {}.",
             counted(report.standings.size() - answers, "more group"));
  for (const std::string& warning :
       std::span(report.warnings)
           .first(with_board ? report.warnings.size()
                             : std::min<std::size_t>(report.warnings.size(), 3)))
    page.warn(warning);
  if (has_board) add_best_run(page, digest, arm, with_board);
}

}  // namespace e2lab
