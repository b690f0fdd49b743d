#include "batch/record/fields.hpp"
#include "batch/report/report.hpp"

namespace e2lab {
namespace {

/// How many runs have a flag set; `missing` unless all say.
std::int64_t count_of(const Moments& flag, const Arm& arm) {
  return flag.count() == arm.runs ? std::llround(flag.sum()) : missing;
}

void add_figures(Fields& row, const Cohort& cohort, const Arm& arm) {
  const Moments& score = arm.score;
  row.add("variant", arm.variant.name)
      .add("parent", arm.variant.parent)
      .add("family", arm.variant.family);
  row.add("rules", cohort.key.rules)
      .add("width", cohort.key.width)
      .add("height", cohort.key.height)
      .add("runs", arm.runs);
  row.add("mean", score.mean()).add("sd", score.spread());
  const auto [low, high] = score_interval(score.mean(), score, cohort.grid().max_score());
  row.add("low", low).add("high", high);
  row.add("median", arm.median_score()).add("worst", score.least()).add("best", score.most());
  row.add("start_score", arm.start_score.mean())
      .add("lift", arm.lift.mean())
      .add("iterations", arm.iterations.mean());
  row.add("last_best_iter", arm.last_best_iter.mean()).add("accept_rate", arm.accept_rate.mean());
  row.add("mean_destroy", arm.mean_destroy.mean()).add("restarts", arm.restarts.mean());
  row.add("seconds", arm.seconds.mean()).add("iters_per_sec", arm.iters_per_sec().mean());
  row.add("cpu_seconds", arm.core_seconds.mean());
}

void add_target(Fields& row, const Arm& arm, int target) {
  const TimeToTarget time = arm.progress.time_to(target);
  row.add("target", target).add("reached", time.reached);
  row.add("iterations_to_target", time.iterations).add("seconds_to_target", time.seconds);
}

void add_comparison(Fields& row, const Comparison& comparison) {
  const Paired& paired = comparison.paired;
  const Moments& difference = paired.difference;
  row.add("pairs", difference.count()).add("difference", difference.mean());
  row.add("difference_low", paired.interval().low).add("difference_high", paired.interval().high);
  row.add("wins", paired.wins).add("ties", paired.ties).add("losses", paired.losses);
  row.add("p", paired.p_value())
      .add("p_holm", comparison.holm_p)
      .add("p_corrected", comparison.corrected_p);
  row.add("verdict", comparison.verdict()).add("against", comparison.other->variant.name);
  row.add("pairs_needed", comparison.pairs_needed()).add("seeds_needed", comparison.seeds_needed());
  const Moments& by_puzzle = comparison.over_instances.difference;
  if (by_puzzle.count() < 2) return;
  row.add("instances", by_puzzle.count())
      .add("instances_low", comparison.over_instances.interval().low)
      .add("instances_high", comparison.over_instances.interval().high)
      .add("instances_p", comparison.p_over_instances())
      .add("instances_verdict", comparison.verdict_over_instances());
}

}  // namespace

std::string Report::json() const {
  std::string lines;
  for (const Standing& standing : standings) {
    const Cohort& cohort = *standing.cohort;
    const std::set<int> targets = targets_of(cohort);
    std::vector<std::string> puzzles;
    for (const int puzzle : cohort.puzzles) puzzles.push_back(digest.puzzles[puzzle].name);
    for (const Arm& arm : cohort.arms) {
      Fields row;
      add_figures(row, cohort, arm);
      add_target(row, arm, *targets.rbegin());
      JsonObject by_target;
      for (const int target : targets) {
        Fields own;
        add_target(own, arm, target);
        by_target.push_back(JsonObject::parse(own.json()));
      }
      if (targets.size() > 1) row.add("targets", by_target);
      if (const Comparison* effect = standing.effect_of(arm)) add_comparison(row, *effect);
      row.add("revision", arm.variant.revision)
          .add("samples", arm.samples.size())
          .add("isa", arm.isa());
      row.add("kind", cohort.key.activity)
          .add("cohort", digest.title(cohort))
          .add("puzzles", puzzles);
      if (const Place* place = standing.place_of(arm)) {
        const auto rank = place - standing.ranked.data() + 1;
        row.add("rank", rank).add("shared_mean", place->mean);
        row.add("ranked", standing.ranked.size()).add("variants", cohort.variants_in_all());
        if (rank > 1) row.add("against_leader", place->against_leader.verdict());
      }
      if (const Paired& starts = arm.against_starts; starts.difference.count() > 0) {
        row.add("above_start", starts.wins).add("at_start", starts.ties);
        row.add("below_start", starts.losses).add("near_copies", count_of(arm.near_copy, arm));
      }
      if (arm.kind().has_proofs) row.add("proved_optimal", count_of(arm.optimal, arm));
      if (arm.kind().has_yield)
        row.add("repeats", arm.yield.repeats()).add("cells_in_common", arm.cells_in_common());
      if (arm.kind().has_recipe()) {
        const auto repeat = digest.replay_command(arm.variant, arm.best_place);
        row.add("repeat", repeat ? JsonObject(*repeat) : JsonObject());
      }
      if (arm.unverified > 0) row.add("unverified", arm.unverified);
      if (arm.partial > 0) row.add("partial", arm.partial);
      lines += row.json() + '\n';
    }
  }
  if (warnings.empty() && digest.under_way.empty()) return lines;
  Fields last = Fields().add("warnings", warnings);
  JsonObject rounds = JsonObject::array();
  for (const RoundProgress& round : digest.under_way)
    rounds.push_back({{"seed", round.seed}, {"filled", round.filled}, {"cells", round.cells}});
  if (!rounds.empty()) last.add("under_way", rounds);
  return lines + last.json() + '\n';
}

}  // namespace e2lab
