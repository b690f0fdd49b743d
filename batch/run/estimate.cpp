#include <fmt/format.h>

#include <algorithm>

#include "batch/run/flow.hpp"
#include "batch/run/grid.hpp"
#include "src/start/start.hpp"

namespace e2lab {
namespace {

double trial_seconds(Job job, const Recipe& recipe, const Budget& budget, const Machine& machine) {
  job.recipe = &recipe;
  job.budget = budget;
  return run_job(job, machine).record.seconds;
}

/// Times a smaller start, and scales by the parameter that its cost follows.
double start_seconds(const Job& job, Recipe& small, const Machine& machine) {
  const Choice& start = (*job.recipe)[Axis::start];
  const auto shrink = [&](const char* parameter, double full, double most) {
    small.set(fmt::format("start.{}", parameter), fmt::format("{}", std::min(full, most)));
    return full / std::min(full, most);
  };
  double scale = 1;
  if (start.is("dfs")) {
    const double nodes = start.real("nodes");
    scale = shrink("nodes",
                   nodes > 0
                       ? nodes
                       : static_cast<double>(DfsStart::nodes_an_iteration * job.budget.iterations),
                   200'000);
  } else if (start.is("cas") || start.is("guided")) {
    scale = shrink("width", start.real("width"), 1024);
  }
  // A hard ring could hold the trial up for as long as the run.
  if (start.is("cas") && start.real("seconds") == 0) small.set("start.seconds", "0.5");
  Recipe alone = small;
  alone.set("destroy", "none");
  return scale * trial_seconds(job, alone, {}, machine);
}

double run_seconds(const Job& job, const Machine& machine) {
  if (job.budget.timed()) return job.budget.seconds;
  Recipe small = *job.recipe;
  const double start = start_seconds(job, small, machine);
  if (!small.loops()) return start;
  Job trial = job;
  trial.recipe = &small;
  trial.budget = {.seconds = 0.03};
  const double rate = run_job(trial, machine).record.iters_per_sec;
  return start + (rate > 0 ? static_cast<double>(job.budget.iterations) / rate : 0);
}

}  // namespace

double estimate_seconds(Plan& plan, const Backlog& backlog, const Machine& machine) {
  constexpr std::size_t most_trials = 40;
  const std::vector<std::uint64_t>& missing = backlog.missing_by_variant();
  const std::size_t stride = 1 + (missing.size() - 1) / most_trials;
  double total = 0;
  with_threads(1, [&] {
    double each = 0;
    for (std::size_t variant = 0; variant < missing.size(); ++variant) {
      if (variant % stride == 0) each = run_seconds(plan.job(plan.axes().point(variant)), machine);
      total += each * static_cast<double>(missing[variant]);
    }
  });
  return total;
}

}  // namespace e2lab
