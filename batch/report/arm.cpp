#include "batch/report/arm.hpp"

#include <algorithm>
#include <numeric>

#include "src/formats/json.hpp"
#include "src/util/random.hpp"

namespace e2lab {

void Arm::add(const Record& record, Case key, const Puzzle& puzzle, RowPlace place) {
  const Grid grid = puzzle.grid;
  // Equal bare scores are no sign of equal runs.
  const std::uint64_t board = record.is_bare_score() ? record.run_id : board_hash(record.board);
  const std::uint64_t course = combine(combine(board, record.last_best_iter), record.start_score);
  samples.push_back({key, record.score, static_cast<float>(record.last_best_iter),
                     static_cast<std::uint32_t>(course)});
  if (kind().has_yield) add_round(record, puzzle);
  if (!record.origin.empty()) against_starts.add(record.lift);
  const auto add_known = [](Moments& moments, std::int64_t value) {
    if (value != missing) moments.add(static_cast<double>(value));
  };
  add_known(start_score, record.start_score);
  add_known(lift, record.lift);
  add_known(iterations, record.iterations);
  add_known(last_best_iter, record.last_best_iter);
  add_known(restarts, record.restarts);
  add_known(near_copy, record.near_copy);
  add_known(optimal, record.optimal);
  seconds.add(record.seconds);
  core_seconds.add(record.core_seconds());
  accept_rate.add(record.accept_rate);
  mean_destroy.add(record.mean_destroy);
  ++by_isa[record.isa].runs;
  by_isa[record.isa].iters_per_sec.add(record.iters_per_sec);
  illegal += record.rim_faults > 0 ? 1 : 0;
  ++runs;
  unverified += record.is_bare_score() ? 1 : 0;
  partial += record.is_partial() ? 1 : 0;
  if (record.has_whole_board() && (!has_board() || record.rank() > best.rank()))
    std::tie(best, best_key, best_place) = std::tie(record, key, place);
  progress.add(record);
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

void Arm::add_round(const Record& record, const Puzzle& puzzle) {
  yield.add(record, puzzle);
  constexpr std::size_t most_compared = 100;
  Board& fill = first_fills_[record.seed] = record.board;
  const Board given = record.given.empty() ? puzzle.pinned_board() : record.given;
  for (std::size_t cell = 0; cell < fill.size(); ++cell) {
    if (given[cell] != no_piece) fill[cell] = no_piece;
  }
  if (first_fills_.size() > most_compared) first_fills_.erase(std::prev(first_fills_.end()));
}

double Arm::cells_in_common() const {
  if (first_fills_.size() < 2) return NAN;
  std::vector<double> nearest;
  for (const auto& [seed, one] : first_fills_) {
    double& most = nearest.emplace_back();
    for (const auto& [other_seed, other] : first_fills_) {
      if (seed == other_seed) continue;
      most = std::max(most,
                      std::inner_product(one.begin(), one.end(), other.begin(), 0.0, std::plus(),
                                         [](Code a, Code b) { return a == b && a != no_piece; }));
    }
  }
  return median(std::move(nearest));
}

void Arm::seal(int perfect_score) {
  if (unverified > 0) label_ += " (unverified)";
  if (partial > 0) label_ += " (partial)";
  std::ranges::sort(samples, {},
                    [](const Sample& each) { return std::pair(each.key, each.score); });
  if (kind().competes()) join_equal_samples(perfect_score);
  for (const Sample& sample : samples) score.add(sample.score);
}

void Arm::join_equal_samples(int perfect_score) {
  // One puzzle under two names gives each seed the same run twice.
  const auto same_case = [](const Sample& one, const Sample& other) {
    return one.key == other.key;
  };
  samples.erase(std::unique(samples.begin(), samples.end(), same_case), samples.end());
  std::vector<Sample> kept;
  for (auto first = samples.begin(); first != samples.end();) {
    const auto end = std::find_if(first, samples.end(), [&](const Sample& sample) {
      return !sample.key.same_problem(first->key);
    });
    // Any number of different searches may end on a puzzle's one solution.
    first->constant = end - first > 1 && first->score < perfect_score &&
                      std::all_of(first, end, [&](const Sample& sample) {
                        return sample.course == first->course;
                      });
    kept.insert(kept.end(), first, first->constant ? first + 1 : end);
    first = end;
  }
  samples = std::move(kept);
}

const Arm::Sample* Arm::find(const Case& key) const {
  const auto found = std::ranges::lower_bound(samples, key, {}, &Sample::key);
  const auto serves = [&](const Sample& sample) {
    return sample.key == key || (sample.constant && sample.key.same_problem(key));
  };
  if (found != samples.end() && serves(*found)) return &*found;
  return found != samples.begin() && serves(found[-1]) ? &found[-1] : nullptr;
}

template <class Value>
double Arm::median_of(Value Sample::*field) const {
  std::vector<double> values;
  values.reserve(samples.size());
  for (const Sample& sample : samples) values.push_back(sample.*field);
  return median(std::move(values));
}

double Arm::median_score() const { return median_of(&Sample::score); }
double Arm::median_last_best() const { return median_of(&Sample::last_best_iter); }

const std::string& Arm::isa() const {
  return std::ranges::max_element(by_isa, {}, [](const auto& entry) { return entry.second.runs; })
      ->first;
}

}  // namespace e2lab
