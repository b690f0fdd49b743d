#include <fmt/format.h>

#include <algorithm>

#include "batch/record/fields.hpp"
#include "batch/report/sections.hpp"
#include "src/formats/draw.hpp"
#include "src/puzzle/score.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

constexpr std::size_t most_answers = 3;

std::string ranking_answer(const Report& report, const Standing& standing) {
  const Place& leader = standing.ranked.front();
  const std::string& name = leader.arm->name();
  if (standing.ranked.size() == 1) {
    return leader.arm->runs == 1
               ? fmt::format("{} scored {} in its one run.", name, leader.arm->best.score)
               : fmt::format("{} has a mean of {:.1f} over {}.", name, leader.mean,
                             counted(leader.score.count(), "sample"));
  }
  std::vector<std::string> rivals;
  for (const Place& place : std::span(standing.ranked).subspan(1)) {
    if (place.against_leader.verdict() != "worse") rivals.push_back(place.arm->name());
  }
  std::string text = fmt::format(
      "{} has the highest mean, {:.1f}{}, ", name, leader.mean,
      standing.shares_all()
          ? ""
          : fmt::format(" on the {} that all ran", counted(standing.shared.size(), "case")));
  text += rivals.empty()
              ? fmt::format("and its lead over every other {}variant is established.",
                            standing.unranked.empty() ? "" : "ranked ")
              : fmt::format("but its lead over {} is not established.", listed(rivals, 3));
  const Place& second = standing.ranked[1];
  if (const double seeds = second.against_leader.seeds_needed(); !std::isnan(seeds))
    text += fmt::format(" About {} seeds would settle it against {}.", compact(seeds),
                        second.arm->name());
  const auto better = std::ranges::count(standing.effects, "better", &Comparison::verdict);
  const auto worse = std::ranges::count(standing.effects, "worse", &Comparison::verdict);
  if (standing.effects.size() > 1 && better + worse > 0) {
    text += fmt::format(" Against {}: {} better and {} worse, of {}.",
                        report.options.baseline.empty() ? "their parents" : report.options.baseline,
                        better, worse, standing.effects.size());
  }
  return text;
}

std::string study_answer(const Report& report, const Standing& standing) {
  std::string text = ranking_answer(report, standing);
  if (standing.unranked.size() > 1)
    return text + fmt::format(" {} variants ran too few of its cases to be ranked.",
                              standing.unranked.size());
  if (const Comparison* effect =
          standing.unranked.empty() ? nullptr : standing.effect_of(*standing.unranked.front()))
    text += fmt::format(" {} against {}, on {}: {}.", effect->arm->name(), effect->other->name(),
                        counted(effect->paired.difference.count(), "pair"), effect->verdict());
  return text;
}

std::string solve_answer(const Cohort& cohort) {
  double seconds = 0;
  for (const SolveSearch& search : cohort.searches) seconds += search.seconds;
  const SolveSearch& best = *std::ranges::max_element(cohort.searches, {}, &SolveSearch::score);
  return fmt::format(
      "{} in {} reached {}, by {}.",
      cohort.searches.size() == 1 ? "1 search" : fmt::format("{} searches", cohort.searches.size()),
      duration(seconds), best.score,
      best.width == 0 ? "the exact search"
                      : "a beam of width " + compact(static_cast<double>(best.width)));
}

std::string hunt_answer(const Report& report, const Cohort& cohort) {
  const int best = cohort.best_arm().best.score;
  std::uint64_t rounds = 0;
  double seconds = 0;
  std::optional<Chance> soonest;
  for (const Arm& arm : cohort.arms) {
    rounds += arm.yield.rounds();
    seconds += arm.yield.core_seconds();
    const std::optional<Chance> next = arm.yield.chance(best + 1);
    if (next && (!soonest || next->seconds < soonest->seconds)) soonest = next;
  }
  std::string text =
      fmt::format("{} in {} reached {}.", counted(rounds, "round"), core_duration(seconds), best);
  if (!soonest || best >= score_bound(report.digest.puzzles[cohort.key.puzzle])) return text;
  return fmt::format("{} A {} is expected in {}.", text, best + 1, describe(*soonest));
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

}  // namespace

std::string capitalised_title(const Report& report, const Cohort& cohort) {
  return (cohort.key.kind == Cohort::Kind::study ? "On " : "A ") + report.digest.title(cohort);
}

void add_answer(Page& page, const Report& report, bool with_board) {
  const Digest& digest = report.digest;
  if (digest.runs == 0) {
    page.emplace_back(Paragraph{"0 runs."});
    return;
  }
  std::vector<const Standing*> standings = by_interest(report);
  const Arm& arm = standings.front()->cohort->best_arm();
  const Record& best = arm.best;
  const Puzzle& puzzle = digest.puzzles[arm.best_key.puzzle];
  const std::string score = fmt::format("{} of {}", best.score, puzzle.grid.max_score());
  const std::string link = link_if_any(puzzle, best.board);
  if (with_board)
    page.emplace_back(Figure{{"The best board: " + score, link},
                             draw_svg(puzzle, puzzle.edges(best.board)),
                             Figure::Size::beside});

  const std::size_t answers = std::min(report.standings.size(), most_answers);
  standings.resize(answers);
  for (const Standing* standing : standings) {
    const Cohort& cohort = *standing->cohort;
    const std::string answer =
        cohort.key.kind == Cohort::Kind::study   ? study_answer(report, *standing)
        : cohort.key.kind == Cohort::Kind::solve ? solve_answer(cohort)
                                                 : hunt_answer(report, cohort);
    page.emplace_back(Paragraph{fmt::format("{}: {}", capitalised_title(report, cohort), answer),
                                Paragraph::Style::answer});
  }
  if (answers < report.standings.size())
    page.emplace_back(
        Paragraph{fmt::format("Runs on unlike puzzles are kept apart; the report has {}.",
                              counted(report.standings.size() - answers, "more group"))});
  for (const std::string& warning :
       std::span(report.warnings)
           .first(with_board ? report.warnings.size()
                             : std::min<std::size_t>(report.warnings.size(), 3)))
    page.emplace_back(Paragraph{"Warning: " + warning, Paragraph::Style::warning});

  page.emplace_back(
      Paragraph{fmt::format("The best board scores {}{}: {} on {}, seed {}{}. To repeat it:", score,
                            best.rim_faults > 0 ? ", with an illegal rim" : "",
                            is_attempt(best.variant) ? "solve" : arm.name(), best.puzzle, best.seed,
                            best.frame < 0 ? "" : fmt::format(", frame {}", best.frame))});
  page.emplace_back(Paragraph{digest.replay_command(arm.best_place), Paragraph::Style::command});
  if (with_board && !link.empty()) page.emplace_back(Paragraph{link, Paragraph::Style::address});
}

}  // namespace e2lab
