#include "batch/report/digest.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "batch/record/fields.hpp"

namespace e2lab {
namespace {

template <class Entry>
std::map<std::string, int> places_of(const std::vector<Entry>& entries) {
  std::map<std::string, int> places;
  for (const Entry& entry : entries) places.emplace(entry.name, places.size());
  return places;
}

void keep_frame(Cohort& cohort, const Arm& arm, const Record& record, const PairKey& key,
                std::size_t frames) {
  cohort.frame_boards[key][arm.variant.name] = record.board;
  if (cohort.frame_boards.size() <= frames) return;
  cohort.frame_boards.erase(std::prev(cohort.frame_boards.end()));
  cohort.frames_left_out = true;
}

void add_comparison(Fields& row, const Comparison& comparison) {
  const Paired& paired = comparison.paired;
  const Moments& difference = paired.difference;
  row.add("pairs", difference.count()).add("difference", difference.mean());
  row.add("difference_low", difference.mean() - difference.margin())
      .add("difference_high", difference.mean() + difference.margin());
  row.add("wins", paired.wins).add("ties", paired.ties).add("losses", paired.losses);
  row.add("p", paired.p_value())
      .add("p_holm", comparison.corrected_p)
      .add("verdict", comparison.verdict());
}

}  // namespace

std::string Comparison::verdict() const {
  if (std::isnan(corrected_p)) return "too few pairs";
  if (!established()) return "not established";
  return paired.difference.mean() > 0 ? "better" : "worse";
}

const Arm* Cohort::arm(std::string_view name) const {
  const auto found = std::ranges::find(
      arms, name, [](const Arm& each) -> std::string_view { return each.variant.name; });
  return found == arms.end() ? nullptr : &*found;
}

std::vector<const Arm*> Cohort::ranked() const {
  std::vector<const Arm*> order;
  order.reserve(arms.size());
  for (const Arm& each : arms) order.push_back(&each);
  std::ranges::stable_sort(order, std::greater{},
                           [](const Arm* each) { return each->score.mean(); });
  return order;
}

std::vector<Comparison> Cohort::against_parents() const {
  std::vector<Comparison> comparisons;
  std::vector<double> p_values;
  for (const Arm& child : arms) {
    const Arm* parent = arm(child.variant.parent);
    if (parent == nullptr) continue;
    comparisons.push_back({&child, parent, child.against(*parent)});
    p_values.push_back(comparisons.back().paired.p_value());
  }
  p_values = holm(p_values);
  for (std::size_t i = 0; i < comparisons.size(); ++i) comparisons[i].corrected_p = p_values[i];
  return comparisons;
}

std::vector<Comparison> Cohort::against_leader() const {
  const std::vector<const Arm*> order = ranked();
  const double pairs = static_cast<double>(order.size() * (order.size() - 1)) / 2;
  std::vector<Comparison> comparisons;
  for (std::size_t i = 1; i < order.size(); ++i) {
    const Paired paired = order[i]->against(*order[0]);
    comparisons.push_back({order[i], order[0], paired, std::min(paired.p_value() * pairs, 1.0)});
  }
  return comparisons;
}

int Cohort::median_score() const {
  std::vector<double> scores;
  for (const Arm& each : arms) {
    for (const Arm::Run& run : each.runs) scores.push_back(run.score);
  }
  return static_cast<int>(median(std::move(scores)));
}

std::vector<VariantEntry> named_by_revision(std::vector<VariantEntry> variants) {
  std::map<std::string, int> latest;
  for (const VariantEntry& variant : variants)
    latest[variant.name] = std::max(latest[variant.name], variant.revision);
  for (VariantEntry& variant : variants) {
    if (variant.revision < latest[variant.name])
      variant.name += fmt::format(" (revision {})", variant.revision);
  }
  return variants;
}

std::vector<Cohort> digest(StoreReader& reader, std::size_t frames) {
  const auto puzzles = places_of(reader.catalog().puzzles);
  const std::vector<VariantEntry> variants = named_by_revision(reader.catalog().variants);
  std::map<std::tuple<std::string, int, int>, std::pair<Cohort, std::map<std::size_t, Arm>>>
      growing;
  while (const Record* record = reader.next()) {
    const Grid grid = reader.puzzle(record->puzzle).grid;
    auto& [cohort, arms] = growing[{record->rules, grid.width, grid.height}];
    if (arms.empty()) cohort = {record->rules, grid};
    cohort.puzzles.insert(record->puzzle);
    const PairKey key{record->seed, puzzles.at(record->puzzle), record->frame};
    const std::size_t variant = reader.variant_index(*record);
    Arm& arm = arms.try_emplace(variant, variants[variant]).first->second;
    arm.add(*record, key, grid);
    if (record->frame >= 0) keep_frame(cohort, arm, *record, key, frames);
  }
  std::vector<Cohort> cohorts;
  for (auto& entry : growing) {
    auto& [cohort, arms] = entry.second;
    for (auto& placed : arms) cohort.arms.emplace_back(std::move(placed.second)).seal();
    cohorts.push_back(std::move(cohort));
  }
  return cohorts;
}

std::string digest_json(const std::vector<Cohort>& cohorts, int target) {
  std::string lines;
  for (const Cohort& cohort : cohorts) {
    const std::vector<Comparison> comparisons = cohort.against_parents();
    const int wanted = target > 0 ? target : cohort.median_score();
    for (const Arm& arm : cohort.arms) {
      const Moments& score = arm.score;
      const TimeToTarget time = arm.time_to(wanted);
      Fields row;
      row.add("variant", arm.variant.name)
          .add("parent", arm.variant.parent)
          .add("family", arm.variant.family);
      row.add("rules", cohort.rules)
          .add("width", cohort.grid.width)
          .add("height", cohort.grid.height)
          .add("runs", score.count());
      row.add("mean", score.mean())
          .add("sd", score.spread())
          .add("low", score.mean() - score.margin())
          .add("high", score.mean() + score.margin());
      row.add("median", arm.median_score()).add("worst", score.least()).add("best", score.most());
      row.add("start_score", arm.start_score.mean())
          .add("lift", arm.lift.mean())
          .add("iterations", arm.iterations.mean());
      row.add("last_best_iter", arm.last_best_iter.mean())
          .add("accept_rate", arm.accept_rate.mean())
          .add("mean_destroy", arm.mean_destroy.mean());
      row.add("restarts", arm.restarts.mean())
          .add("seconds", arm.seconds.mean())
          .add("iters_per_sec", arm.iters_per_sec.mean());
      row.add("target", wanted)
          .add("reached", time.reached)
          .add("iterations_to_target", time.iterations)
          .add("seconds_to_target", time.seconds);
      if (const auto found = std::ranges::find(comparisons, &arm, &Comparison::arm);
          found != comparisons.end())
        add_comparison(row, *found);
      lines += row.add("revision", arm.variant.revision).json() + '\n';
    }
  }
  return lines;
}

}  // namespace e2lab
