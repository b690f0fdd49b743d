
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

/// The iterations a core-second, in a group as large as that many runs would form.
double loop_rate(Job job, const Recipe& recipe, std::uint64_t runs, const Machine& machine) {
  const Engine engine(machine);
  const std::size_t together =
      std::min<std::uint64_t>(engine.group_size(recipe, job.spec()), runs / machine.threads);
  if (together <= 1) return trial(job, recipe, {.seconds = 0.03}, machine).iters_per_sec;
  job.budget = {std::min(job.budget.iterations, most_trial_iterations / 8)};
  std::vector specs(together, job.spec());
  for (std::size_t run = 0; run < together; ++run) specs[run].seed += run;
  double rate = 0;
  engine.run_group(recipe, specs, {[&](std::size_t /*run*/, RunResult result) {
                     rate += job.finished(std::move(result), machine).iters_per_sec;
                   }});
  return rate / static_cast<double>(together);
}

/// Times a shorter start and a moment of the loop, and scales each up.
double run_seconds(const Job& job, std::uint64_t runs, const Machine& machine) {
  if (job.budget.timed()) return job.budget.seconds;
  Recipe small = *job.recipe;
  Choice& start = small[Axis::start];
  double scale = start.info->shorten != nullptr ? start.info->shorten(start) : 1;
  const Budget brief{std::min(job.budget.iterations, most_trial_iterations)};
  if (start.leaves(Parameter::Zero::follows_budget))
    scale *= static_cast<double>(job.budget.iterations) / static_cast<double>(brief.iterations);
  const double opening = scale * trial(job, small.start_alone(), brief, machine).seconds;
  if (!small.loops()) return opening;
  const double rate = loop_rate(job, small, runs, machine);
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
      if (variant % stride == 0)
        each = run_seconds(plan.job(plan.space().point(variant)), missing[variant], machine);
      total += each * static_cast<double>(missing[variant]);
    }
  });
  return total;
}

}  // namespace e2lab
