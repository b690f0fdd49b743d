#include "batch/run/solve.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace e2lab {
namespace {

constexpr double shortest_attempt = 0.005;
constexpr double growth = 4;
/// The short attempts together take about a twentieth of the time, which costs no measurable score.
constexpr double longest_short_share = 0.04;

}  // namespace

Record Solver::best_of(Job job, const Machine& machine) const {
  const Clock clock;
  const int enough = target > 0 ? target : job.puzzle->grid.max_score();
  Record best{.score = -1};
  double next_short = shortest_attempt;
  for (int attempt = first_attempt;; ++attempt) {
    const double left = std::max(seconds - clock.seconds(), 1e-6);
    Variant beam = variant.child(fmt::format("{}{}", attempt_prefix, attempt),
                                 {{"width", "0"}, {"attempt", std::to_string(attempt)}});
    beam.budget = {
        .seconds = next_short <= seconds * longest_short_share ? std::min(next_short, left) : left};
    next_short *= growth;
    job.record.variant = beam.name;
    job.recipe = &beam.recipe;
    job.budget = beam.budget;
    const Finished finished = run_job(job, machine);
    const bool hurried = machine.hurry != nullptr && *machine.hurry;
    attempted(beam, finished.record, hurried);
    if (finished.record.score > best.score) best = finished.record;
    // What the last beam leaves over is too little for another to matter.
    const bool out_of_time = seconds - clock.seconds() < seconds * longest_short_share;
    if (hurried || out_of_time || finished.exhaustive ||
        best.score >= std::min(enough, job.puzzle->grid.max_score()))
      return best;
  }
}

}  // namespace e2lab
