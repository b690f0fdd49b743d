#include "batch/report/arm.hpp"

#include <algorithm>

namespace e2lab {
namespace {

constexpr double checkpoints_a_decade = 8;

std::size_t checkpoint_after(double iteration) {
  return iteration <= 1
             ? 0
             : static_cast<std::size_t>(std::ceil(std::log10(iteration) * checkpoints_a_decade));
}

}  // namespace

void Arm::add(const Record& record, PairKey key, Grid grid) {
  if (is_round(record.variant)) yields[record.puzzle].add(record.score, record.seconds);
  runs.push_back({key, record.score, static_cast<float>(record.last_best_iter)});
  score.add(record.score);
  start_score.add(record.start_score);
  lift.add(record.lift);
  iterations.add(static_cast<double>(record.iterations));
  last_best_iter.add(static_cast<double>(record.last_best_iter));
  restarts.add(static_cast<double>(record.restarts));
  seconds.add(record.seconds);
  if (record.iterations > 0) {
    accept_rate.add(record.accept_rate);
    mean_destroy.add(record.mean_destroy);
    iters_per_sec.add(record.iters_per_sec);
  }
  illegal += record.rim_faults > 0 ? 1 : 0;
  ++count_by_score[record.score];
  if (runs.size() == 1 || record.score > best.score ||
      (record.score == best.score && key < best_key_)) {
    best = record;
    best_key_ = key;
  }
  add_events(record, grid);

  for (const RingResult& ring : record.rings) {
    RingSummary& summary = rings[ring.ring];
    summary.pool.add(ring.pool);
    summary.breaks.add(ring.breaks);
    if (ring.bound < 0) continue;
    summary.proved.add(ring.optimal);
    summary.gap.add(ring.bound - ring.matches);
  }
  for (int cell = 0; cell < std::ssize(record.fits); ++cell) {
    if (record.fits[cell] < 0) continue;
    RingSummary& summary = rings[grid.ring_of(cell)];
    summary.fits.add(record.fits[cell]);
    summary.starved.add(record.fits[cell] == 0 ? 1 : 0);
  }
}

void Arm::add_events(const Record& record, Grid grid) {
  by_score_.resize(grid.max_score() + 2);
  by_score_.at(record.score).seconds_of_runs += record.seconds;
  int before = -1;
  for (const Event& event : record.events) {
    const auto iteration = static_cast<double>(event.iteration);
    const std::size_t checkpoint = checkpoint_after(iteration);
    if (checkpoint >= gain_by_checkpoint_.size()) gain_by_checkpoint_.resize(checkpoint + 1);
    gain_by_checkpoint_[checkpoint] += event.score - std::max(before, 0);
    // This event is the first to reach each score above `before`, up to its own.
    for (const auto& [from, sign] : {std::pair(before + 1, 1.0), {event.score + 1, -1.0}}) {
      by_score_.at(from).iterations_step += sign * iteration;
      by_score_.at(from).seconds_step += sign * event.seconds;
    }
    before = event.score;
  }
}

void Arm::seal() { std::ranges::sort(runs, {}, &Run::key); }

template <class Value>
double Arm::median_of(Value Run::*field) const {
  std::vector<double> values;
  values.reserve(runs.size());
  for (const Run& run : runs) values.push_back(run.*field);
  return median(std::move(values));
}

double Arm::median_score() const { return median_of(&Run::score); }
double Arm::median_last_best() const { return median_of(&Run::last_best_iter); }

const Arm::Run* Arm::find(const PairKey& key) const {
  const auto found = std::ranges::lower_bound(runs, key, {}, &Run::key);
  return found != runs.end() && found->key == key ? &*found : nullptr;
}

Paired Arm::against(const Arm& other) const {
  Paired paired;
  for (const Run& run : runs) {
    if (const Run* partner = other.find(run.key)) paired.add(run.score - partner->score);
  }
  return paired;
}

std::vector<Arm::Point> Arm::curve() const {
  std::vector<Point> points;
  double total = 0;
  for (std::size_t checkpoint = 0; checkpoint <= checkpoint_after(iterations.most());
       ++checkpoint) {
    if (checkpoint < gain_by_checkpoint_.size())
      total += static_cast<double>(gain_by_checkpoint_[checkpoint]);
    const double iteration = std::pow(10, static_cast<double>(checkpoint) / checkpoints_a_decade);
    points.emplace_back(std::min(iteration, iterations.most()),
                        total / static_cast<double>(runs.size()));
  }
  return points;
}

TimeToTarget Arm::time_to(int target) const {
  std::uint64_t reached = 0;
  for (const auto& [final_score, count] : count_by_score)
    reached += final_score >= target ? count : 0;
  if (reached == 0) return {};
  AtScore sum;
  for (int level = 0; level <= target; ++level) {
    sum.iterations_step += by_score_[level].iterations_step;
    sum.seconds_step += by_score_[level].seconds_step;
    if (level < target) sum.seconds_of_runs += by_score_[level].seconds_of_runs;
  }
  const auto n = static_cast<double>(reached);
  return {reached, sum.iterations_step / n, sum.seconds_step / n,
          (sum.seconds_step + sum.seconds_of_runs) / n};
}

}  // namespace e2lab
