
#include <algorithm>

#include "batch/run/grid.hpp"
#include "src/util/parallel.hpp"

namespace e2lab {
namespace {

constexpr std::uint64_t most_trial_iterations = 30'000;

Record trial(Job job, const Recipe& recipe, const Budget& budget, const Machine& machine) {
  job.recipe = &recipe;
  job.budget = budget;
  return run_job(job, machine);
}

/// Times a shorter start and a moment of the loop, and scales each up.
double run_seconds(const Job& job, const Machine& machine) {
  if (job.budget.timed()) return job.budget.seconds;
  Recipe small = *job.recipe;
  Choice& start = small[Axis::start];
  double scale = start.info->shorten != nullptr ? start.info->shorten(start) : 1;
  const Budget brief{std::min(job.budget.iterations, most_trial_iterations)};
  if (start.leaves(Parameter::Zero::follows_budget))
    scale *= static_cast<double>(job.budget.iterations) / static_cast<double>(brief.iterations);
  const double opening = scale * trial(job, small.start_alone(), brief, machine).seconds;
  if (!small.loops()) return opening;
  const double rate = trial(job, small, {.seconds = 0.03}, machine).iters_per_sec;
  return opening + (rate > 0 ? static_cast<double>(job.budget.iterations) / rate : 0);
}

}  // namespace

double estimate_seconds(Plan& plan, const Backlog& backlog, const Machine& machine) {
  constexpr std::size_t most_trials = 40;
  const std::vector<std::uint64_t>& missing = backlog.missing_by_variant();
  const std::size_t stride = 1 + (missing.size() - 1) / most_trials;
  double total = 0;
  with_threads(1, [&](int /*threads*/) {
    double each = 0;
    for (std::size_t variant = 0; variant < missing.size(); ++variant) {
      if (variant % stride == 0) each = run_seconds(plan.job(plan.space().point(variant)), machine);
      total += each * static_cast<double>(missing[variant]);
    }
  });
  return total;
}

}  // namespace e2lab
