#include "batch/report/progress_tally.hpp"

#include <algorithm>

namespace e2lab {
namespace {

constexpr double marks_a_decade = 8;
/// The first mark, of iterations and of seconds.
constexpr std::array<double, 2> least_work = {1, 1e-6};

std::size_t mark_after(double work, std::size_t kind) {
  const double units = work / least_work[kind];
  return units > 1 ? static_cast<std::size_t>(
                         std::ceil(std::log10(std::min(units, 1e20)) * marks_a_decade))
                   : 0;
}

double work_at(std::size_t mark, std::size_t kind) {
  return least_work[kind] * std::pow(10, static_cast<double>(mark) / marks_a_decade);
}

void add_at(std::vector<std::int64_t>& counts, std::size_t mark, std::int64_t amount) {
  if (mark >= counts.size()) counts.resize(mark + 1);
  counts[mark] += amount;
}

}  // namespace

void ProgressTally::add(const Record& record) {
  ++runs_;
  most_work_ = {std::max(most_work_[0], static_cast<double>(record.iterations)),
                std::max(most_work_[1], record.seconds)};
  if (std::ssize(steps_) < record.score + 2) steps_.resize(record.score + 2);
  steps_.at(record.score).seconds_of_runs += record.seconds;
  int before = -1;
  for (const Event& event : record.events) {
    const auto iteration = static_cast<double>(event.iteration);
    const std::array marks = {mark_after(iteration, 0), mark_after(event.seconds, 1)};
    add_at(gains_, marks[0], event.score - std::max(before, 0));
    // This event is the first to reach each score above `before`, up to its own.
    for (const auto& [from, sign] : {std::pair(before + 1, 1), {event.score + 1, -1}}) {
      Step& step = steps_.at(from);
      step.runs += sign;
      step.iterations += sign * iteration;
      step.seconds += sign * event.seconds;
      for (const std::size_t kind : {0, 1}) add_at(step.runs_by_work[kind], marks[kind], sign);
    }
    before = event.score;
  }
}

ProgressTally::Points ProgressTally::curve() const {
  Points points;
  double total = 0;
  for (std::size_t mark = 0; mark <= mark_after(most_work_[0], 0); ++mark) {
    if (mark < gains_.size()) total += static_cast<double>(gains_[mark]);
    points.emplace_back(std::min(work_at(mark, 0), most_work_[0]),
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
  const auto reached = static_cast<double>(sum.runs);
  return {static_cast<std::uint64_t>(sum.runs), std::max(sum.iterations, 0.0) / reached,
          sum.seconds / reached, (sum.seconds + sum.seconds_of_runs) / reached};
}

ProgressTally::Points ProgressTally::reached_by(int target, Work work) const {
  const auto kind = static_cast<std::size_t>(work);
  ByMark firsts(mark_after(most_work_[kind], kind) + 1);
  for (int level = 0; level <= target && level < std::ssize(steps_); ++level) {
    const ByMark& step = steps_[level].runs_by_work[kind];
    for (std::size_t mark = 0; mark < step.size(); ++mark) add_at(firsts, mark, step[mark]);
  }
  Points points;
  std::int64_t reached = 0;
  for (std::size_t mark = 0; mark < firsts.size(); ++mark) {
    reached += firsts[mark];
    // The flat start says nothing, but for its last point.
    if (reached == 0) points.clear();
    points.emplace_back(std::min(work_at(mark, kind), std::max(most_work_[kind], least_work[kind])),
                        100 * static_cast<double>(reached) / static_cast<double>(runs_));
  }
  return points;
}

}  // namespace e2lab
