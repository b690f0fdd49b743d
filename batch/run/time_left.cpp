#include <algorithm>

#include "batch/run/time_left.hpp"
#include "src/util/parallel.hpp"

namespace e2lab {
namespace {

constexpr std::uint64_t most_trial_iterations = 30'000;

/// Times a shorter start and a moment of the loop, and scales each up.
double run_seconds(const Job& job, std::uint64_t runs, const Machine& machine) {
  const Engine engine(machine);
  Recipe small = *job.recipe;
  Choice& start = small[Axis::start];
  double scale = start.info->shorten != nullptr ? start.info->shorten(start) : 1;
  const auto iterations = static_cast<double>(job.budget.iterations);
  const std::size_t together =
      std::clamp<std::uint64_t>(runs / machine.threads, 1, engine.group_size(small, job.spec()));
  RunSpec spec = job.spec();
  spec.budget = {std::min(job.budget.iterations, most_trial_iterations)};
  if (start.leaves(Parameter::Zero::follows_budget))
    scale *= iterations / static_cast<double>(spec.budget.iterations);
  const double opening = scale * engine.run(small.start_alone(), spec).cpu_seconds;
  if (!small.loops()) return opening;

  // Runs share the lanes only under a budget in iterations. Alone, one gets a moment of time.
  spec.budget = together > 1
                    ? Budget{std::min(job.budget.iterations, 8 * most_trial_iterations / together)}
                    : Budget{.seconds = 0.03};
  std::vector specs(together, spec);
  for (RunSpec& each : specs) each.seed = spec.seed++;
  double seconds = 0;
  double done = 0;
  engine.run_group(small, specs, [&](std::size_t /*run*/, const RunResult& result) {
    seconds += result.cpu_seconds - result.start_cpu_seconds;
    done += static_cast<double>(result.loop.iterations);
  });
  return opening + (done > 0 ? iterations * seconds / done : 0);
}

}  // namespace

TimeLeft::TimeLeft(Plan& plan, const GridSource& source, const Machine& machine)
    : machine_(machine) {
  constexpr std::size_t most_trials = 40;
  const std::size_t stride = chunks_of(plan.variants().size(), most_trials);
  std::size_t untimed = 0;
  for (const Variant& variant : plan.variants()) {
    const std::size_t place = places_[variant.name] = costs_.size();
    Cost& cost = costs_.emplace_back(Cost{.left = source.missing_by_variant()[place]});
    if (variant.budget.timed()) cost.each = variant.budget.seconds;
    if (!variant.budget.timed() && cost.left > 0 && untimed++ % stride == 0)
      cost.sample = plan.job(plan.space().point(place));
  }
}

void TimeLeft::note(const Record& finished) {
  const std::scoped_lock lock(mutex_);
  Cost& cost = costs_[places_.at(finished.variant)];
  const auto before = static_cast<double>(cost.finished++);
  cost.each = ((before > 0 ? before * cost.each : 0) + finished.cpu_seconds) / (before + 1);
  --cost.left;
  finished_cpu_seconds_ += finished.cpu_seconds;
}

void TimeLeft::try_variants(const Stop& stop) {
  Machine machine = machine_;
  machine.stop = &stop;
  for (Cost& cost : costs_) {
    std::unique_lock lock(mutex_);
    if (!cost.sample || !std::isnan(cost.each)) continue;
    const std::uint64_t runs = cost.left;
    lock.unlock();
    const double before = cpu_seconds_here();
    double each = 0;
    with_threads(1, [&](int /*threads*/) { each = run_seconds(*cost.sample, runs, machine); });
    lock.lock();
    trial_cpu_seconds_ += cpu_seconds_here() - before;
    if (cost.finished == 0) cost.each = each;
  }
}

double TimeLeft::work_left() const {
  double total = 0;
  double each = NAN;
  for (const Cost& cost : costs_) {
    // A variant that gets no trial counts as the one before it.
    if (cost.sample || !std::isnan(cost.each)) each = cost.each;
    if (cost.left > 0) total += static_cast<double>(cost.left) * each;
  }
  return total;
}

double TimeLeft::seconds() const {
  const std::scoped_lock lock(mutex_);
  const double wall = wall_.seconds();
  const double cpu = static_cast<double>(std::clock() - cpu_began_) / CLOCKS_PER_SEC;
  std::uint64_t runs = 0;
  double dearest = 0;
  for (const Cost& cost : costs_) {
    runs += cost.left;
    if (cost.left > 0) dearest = std::fmax(dearest, cost.each);
  }
  const double threads = std::clamp<double>(static_cast<double>(runs), 1, machine_.threads);
  // The time that no finished run accounts for is in the runs under way, up to a full vector of
  // them on each thread. The rest went into starting and storing runs, and will go on doing so.
  const double unfinished = cpu - trial_cpu_seconds_ - finished_cpu_seconds_;
  const double under_way = std::min(unfinished, threads * kernels::block * dearest);
  const double cores = (finished_cpu_seconds_ + trial_cpu_seconds_ + under_way) / wall;
  return std::max(work_left() - under_way, 0.0) / cores;
}

}  // namespace e2lab
