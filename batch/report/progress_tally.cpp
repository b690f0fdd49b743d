#include "batch/report/progress_tally.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace e2lab {
namespace {

constexpr std::size_t points_a_decade = 8;
// Each of these is for iterations, and then for seconds, of which a median is printed.
constexpr std::array<std::size_t, 2> marks_a_decade = {points_a_decade, 16 * points_a_decade};
constexpr std::array<double, 2> least_work = {1, 1e-6};

std::size_t mark_after(double work, std::size_t kind) {
  const double units = work / least_work[kind];
  return units > 1 ? static_cast<std::size_t>(std::ceil(std::log10(std::min(units, 1e20)) *
                                                        static_cast<double>(marks_a_decade[kind])))
                   : 0;
}

double work_at(double mark, std::size_t kind) {
  return least_work[kind] * std::pow(10, mark / static_cast<double>(marks_a_decade[kind]));
}

}  // namespace

template <class Amount>
void ProgressTally::ByMark<Amount>::add(std::size_t mark, Amount amount) {
  if (amounts.empty()) first = mark;
  if (mark < first) amounts.insert(amounts.begin(), std::exchange(first, mark) - mark, 0);
  if (mark - first >= amounts.size()) amounts.resize(mark - first + 1);
  amounts[mark - first] += amount;
}

void ProgressTally::add(const Record& record) {
  ++runs_;
  has_course_ = has_course_ && (record.events.empty() || !std::isnan(record.events[0].seconds));
  // Events have wall times, which grow when a run shares its core.
  const double to_core_time = record.seconds > 0 ? record.core_seconds() / record.seconds : 1;
  most_work_ = {std::max(most_work_[0], static_cast<double>(record.iterations)),
                std::max(most_work_[1], record.core_seconds())};
  if (std::ssize(steps_) < record.score + 2) steps_.resize(record.score + 2);
  const bool meets_targets = !record.may_have_found_nothing_new();
  steps_.at(meets_targets ? record.score : 0).seconds_of_runs += record.core_seconds();
  int before = -1;
  for (const Event& event : record.events) {
    const auto iteration = static_cast<double>(event.iteration);
    const double seconds = std::min(event.seconds * to_core_time, record.core_seconds());
    const std::array marks = {mark_after(iteration, 0), mark_after(seconds, 1)};
    for (const std::size_t kind : {0, 1}) {
      gains_[kind].add(marks[kind], event.score - std::max(before, 0));
      if (before < 0) all_begun_[kind] = std::max(all_begun_[kind], marks[kind]);
    }
    // This event is the first to reach each score above `before`, up to its own.
    for (const auto& [from, sign] : {std::pair(before + 1, 1), {event.score + 1, -1}}) {
      if (!meets_targets) break;
      Step& step = steps_.at(from);
      step.runs += sign;
      step.iterations += sign * iteration;
      step.seconds += sign * seconds;
      for (const std::size_t kind : {0, 1}) step.runs_by_work[kind].add(marks[kind], sign);
    }
    before = event.score;
  }
}

ProgressTally::Points ProgressTally::curve(Work work) const {
  const auto kind = static_cast<std::size_t>(work);
  const std::size_t last = mark_after(most_work_[kind], kind);
  Points points;
  double total = 0;
  for (std::size_t mark = 0; mark <= last; ++mark) {
    total += static_cast<double>(gains_[kind].at(mark));
    const bool is_shown = mark % (marks_a_decade[kind] / points_a_decade) == 0 || mark == last;
    if (mark == all_begun_[kind] || (mark > all_begun_[kind] && is_shown))
      points.emplace_back(std::min(work_at(static_cast<double>(mark), kind), most_work_[kind]),
                          total / static_cast<double>(runs_));
  }
  return points;
}

TimeToTarget ProgressTally::time_to(int target) const {
  Step sum;
  for (int level = 0; level <= target && level < std::ssize(steps_); ++level) {
    sum.runs += steps_[level].runs;
    sum.iterations += steps_[level].iterations;
    sum.seconds += steps_[level].seconds;
    if (level < target) sum.seconds_of_runs += steps_[level].seconds_of_runs;
  }
  if (sum.runs == 0) return {};
  if (!has_course_) return {static_cast<std::uint64_t>(sum.runs)};
  const auto reached = static_cast<double>(sum.runs);
  return {static_cast<std::uint64_t>(sum.runs),
          most_work_[0] > 0 ? std::max(sum.iterations, 0.0) / reached : NAN, sum.seconds / reached,
          (sum.seconds + sum.seconds_of_runs) / reached};
}

std::vector<std::int64_t> ProgressTally::reached_by_mark(int target, std::size_t kind) const {
  std::vector<std::int64_t> runs(mark_after(most_work_[kind], kind) + 1);
  for (int level = 0; level <= target && level < std::ssize(steps_); ++level) {
    const ByMark<std::int32_t>& step = steps_[level].runs_by_work[kind];
    for (std::size_t i = 0; i < step.amounts.size(); ++i)
      runs[std::min(step.first + i, runs.size() - 1)] += step.amounts[i];
  }
  std::partial_sum(runs.begin(), runs.end(), runs.begin());
  return runs;
}

ProgressTally::Points ProgressTally::reached_by(const std::set<int>& targets, Work work) const {
  const auto kind = static_cast<std::size_t>(work);
  std::vector<std::int64_t> reached(mark_after(most_work_[kind], kind) + 1);
  for (const int target : targets)
    std::ranges::transform(reached, reached_by_mark(target, kind), reached.begin(), std::plus());
  const std::size_t stride = marks_a_decade[kind] / points_a_decade;
  Points points;
  for (std::size_t mark = 0; mark < reached.size() + stride - 1; mark += stride) {
    const auto runs = static_cast<double>(reached[std::min(mark, reached.size() - 1)]);
    // The flat start says nothing, but for its last point.
    if (runs == 0) points.clear();
    points.emplace_back(std::min(work_at(static_cast<double>(mark), kind),
                                 std::max(most_work_[kind], least_work[kind])),
                        100 * runs / static_cast<double>(runs_ * targets.size()));
  }
  return points;
}

double ProgressTally::seconds_for_half(int target) const {
  const std::vector<std::int64_t> reached = reached_by_mark(target, 1);
  const auto half = std::ranges::lower_bound(reached, static_cast<std::int64_t>(runs_ + 1) / 2);
  return half == reached.end() || !has_course_
             ? NAN
             : work_at(static_cast<double>(half - reached.begin()) - 0.5, 1);
}

}  // namespace e2lab
