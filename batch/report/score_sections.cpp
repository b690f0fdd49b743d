#include <algorithm>

#include "batch/report/sections.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

std::string p_text(double p) { return p < 0.001 ? "<0.001" : fixed(p, 3); }

/// Empty for the leader itself.
std::string standing_text(const Standing& standing, const Place& place) {
  const Place& leader = standing.ranked.front();
  if (&place == &leader) return "";
  const bool tied = place.mean == leader.mean && !place.against_leader.same_recipe;
  return tied ? "tied" : place.against_leader.verdict();
}

const std::vector<std::string> score_columns = {"variant", "samples", "mean", "95% interval", "sd",
                                                "median",  "worst",   "best", "time a run"};

/// On the shared cases if it is given its place, and else on all its own.
std::vector<Cell> score_row(const Standing& standing, const Arm& arm, const Place* place) {
  const Moments& score = place != nullptr ? place->score : arm.score;
  const double mean = place != nullptr ? place->mean : score.mean();
  return {arm.name(),
          std::to_string(score.count()),
          fixed(mean, 1),
          interval_text(score_interval(mean, score, standing.cohort->grid().max_score()), false),
          fixed(score.spread(), 1),
          fixed(place != nullptr ? place->median : arm.median_score(), 1),
          fixed(score.least(), 0),
          fixed(score.most(), 0),
          duration(arm.core_seconds.mean())};
}

Table own_scores(const Standing& standing, const std::vector<const Arm*>& arms) {
  Table table{score_columns};
  for (const Arm* arm : arms) table.rows.push_back(score_row(standing, *arm, nullptr));
  return table;
}

void add_effects_chart(Page& page, std::vector<RangeRow> ranges, const std::string& other) {
  std::ranges::stable_sort(ranges, std::greater{}, &RangeRow::dot);
  const std::string note = ranges.size() > max_chart_rows
                               ? fmt::format(" It leaves out the lowest {} of {} variants.",
                                             ranges.size() - max_chart_rows, ranges.size())
                               : "";
  ranges.resize(std::min(ranges.size(), max_chart_rows));
  page.chart(fmt::format("The mean paired difference{}. A hollow dot is not established.{}",
                         interval_note(ranges), note),
             range_chart(ranges, "score against the " + other, Scaling::from_zero));
}

void add_effects_over_instances(Page& page, const Standing& standing, const std::string& other) {
  Table table{{"variant", other, "puzzles", "difference", "95% interval", "wins/ties/losses", "p",
               "verdict"}};
  for (const Comparison& effect : standing.effects) {
    const Moments& difference = effect.over_instances.difference;
    if (difference.count() < 2) continue;
    table.rows.push_back({effect.arm->name(), effect.other->name(),
                          std::to_string(difference.count()), fixed(difference.mean(), 1, true),
                          interval_text(effect.over_instances.interval(), true),
                          record_text(effect.over_instances), p_text(effect.p_over_instances()),
                          effect.verdict_over_instances()});
  }
  if (table.rows.empty()) return;
  page.heading(3, "The effect over instances");
  page.say(
      "More seeds say nothing more about other puzzles. So here each puzzle's mean difference is "
      "one sample, and a verdict is about puzzles like these. The answer rests on the comparison "
      "over runs, above, which is about these puzzles alone.");
  page.emplace_back(std::move(table));
}

}  // namespace

Shown::Shown(const Standing& standing, const std::vector<const Arm*>& all, std::size_t most) {
  std::set<const Arm*> kept;
  std::size_t taken = 0;
  for (const Arm* arm : all) {
    std::set<const Arm*> more = kept;
    more.insert(arm);
    if (const Comparison* effect = standing.effect_of(*arm)) more.insert(effect->other);
    if (more.size() > most) break;
    kept = std::move(more);
    ++taken;
  }
  for (const Arm* arm : standing.order()) {
    if (kept.contains(arm)) arms.push_back(arm);
  }
  const auto left_out =
      std::ranges::count_if(all, [&](const Arm* arm) { return !kept.contains(arm); });
  if (left_out > 0)
    note = fmt::format(
        " For room, it leaves out {} of {} variants: shown are the best {}, and what they are "
        "compared with.",
        left_out, all.size(), taken);
}

std::string interval_text(Interval interval, bool with_sign) {
  if (std::isnan(interval.low)) return "-";
  return fixed(interval.low, 1, with_sign) + " to " + fixed(interval.high, 1, with_sign);
}

std::string rival_word(const Report& report, const Standing& standing) {
  const auto is_parent = [](const Comparison& effect) {
    return effect.arm->kind().rival == RowKind::Rival::parent;
  };
  if (!report.options.baseline.empty()) return "baseline";
  return std::ranges::all_of(standing.effects, is_parent) ? "parent" : "rival";
}

std::string interval_note(const std::vector<RangeRow>& rows) {
  const bool drawn =
      std::ranges::any_of(rows, [](const RangeRow& row) { return row.high > row.low; });
  return drawn ? ", with its 95% interval" : "";
}

std::string record_text(const Paired& paired) {
  return fmt::format("{}/{}/{}", paired.wins, paired.ties, paired.losses);
}

Table leading_table(const Standing& standing, std::size_t most_rows) {
  Table table{{"variant", "mean", "95% interval", "best", "against the leader"}};
  for (const Place& place :
       std::span(standing.ranked).first(std::min(standing.ranked.size(), most_rows))) {
    table.rows.push_back({place.arm->name(), fixed(place.mean, 1),
                          interval_text(standing.interval_of(place), false),
                          fixed(place.score.most(), 0), standing_text(standing, place)});
  }
  if (standing.ranked.size() > most_rows)
    table.rows.push_back(
        {fmt::format("and {} more", standing.ranked.size() - most_rows), "", "", "", ""});
  return table;
}

void add_ranking(Page& page, const Standing& standing) {
  page.heading(3, "Scores");
  if (standing.ranked.empty()) {
    page.emplace_back(own_scores(standing, standing.unranked));
    return;
  }
  Table table{score_columns};
  table.header.emplace_back("against the leader");
  std::vector<const Arm*> ranked;
  for (const Place& place : standing.ranked) {
    table.rows.push_back(score_row(standing, *ranked.emplace_back(place.arm), &place));
    table.rows.back().emplace_back(standing_text(standing, place));
  }
  for (const Arm* arm : standing.unranked)
    table.rows.emplace_back(score_row(standing, *arm, nullptr)).emplace_back("not ranked");
  if (!standing.shares_all())
    page.say("On the {} that all ranked variants ran.", counted(standing.shared.size(), "case"));
  page.emplace_back(std::move(table));

  const Shown shown(standing, ranked, max_chart_rows);
  std::vector<HistogramRow> histograms;
  for (const Arm* arm : shown.arms) {
    if (const Place* place = standing.place_of(*arm))
      histograms.push_back({arm->name(), place->count_by_score});
  }
  page.chart(
      fmt::format(
          "How the final scores are spread. Each row has its own height scale.{}{}", shown.note,
          standing.unranked.empty() ? "" : " It leaves out the variants that are not ranked."),
      histogram_chart(histograms, "score"));
  if (standing.shares_all()) return;
  page.heading(3, "Scores on all their runs");
  page.emplace_back(own_scores(standing, standing.order()));
}

void add_effects(Page& page, const Report& report, const Standing& standing) {
  if (standing.effects.empty()) return;
  const std::string other = rival_word(report, standing);
  Table table{{"variant", other, "pairs", "difference", "95% interval", "wins/ties/losses", "p",
               "verdict", "seeds to settle it"}};
  std::vector<RangeRow> ranges;
  for (const Comparison& effect : standing.effects) {
    const Moments& difference = effect.paired.difference;
    const double mean = difference.mean();
    table.rows.push_back({effect.arm->name(), effect.other->name(),
                          std::to_string(difference.count()), fixed(mean, 1, true),
                          interval_text(effect.paired.interval(), true), record_text(effect.paired),
                          p_text(effect.corrected_p), effect.verdict(),
                          compact(effect.seeds_needed())});
    const Tone direction = mean > 0 ? Tone::good : Tone::bad;
    if (difference.count() > 0)
      ranges.push_back({effect.arm->name(), mean - difference.margin(), mean,
                        mean + difference.margin(),
                        effect.established() ? direction : Tone::muted});
  }
  page.heading(3, "The effect of each change");
  page.say(
      "Each variant against {} {}{}, paired by puzzle, frame and seed. The "
      "p-values are corrected for all the tests of this report, and a "
      "difference is established below 0.05. The last column is the seeds, "
      "in all, that would establish a difference of the size seen, "
      "four times in five.",
      other == "baseline" ? "the" : "its", other,
      other == "rival" ? ": its parent, or for an imported one the first of ours" : "");
  page.emplace_back(std::move(table));
  if (!ranges.empty()) add_effects_chart(page, std::move(ranges), other);
  add_effects_over_instances(page, standing, other);
}

}  // namespace e2lab
