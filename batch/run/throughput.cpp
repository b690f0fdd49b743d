#include "batch/run/throughput.hpp"

#include <atomic>

#include "batch/plan/study.hpp"

namespace e2lab {
namespace {

constexpr std::uint64_t trial_iterations = 1000;
constexpr int bench_width = 1024;
constexpr int bench_nodes = 500'000;

/// Does `groups` of runs, with seeds from `first` on, and returns their units.
double run_groups(const Engine& engine, const Workload& workload, const RunSpec& spec,
                  std::uint64_t first, std::uint64_t groups) {
  std::vector specs(engine.group_size(workload.recipe, spec), spec);
  double units = 0;
  const auto count = [&](std::size_t /*run*/, const RunResult& result) {
    units += workload.units > 0 ? workload.units : static_cast<double>(result.loop.iterations);
  };
  for (; groups > 0; --groups) {
    for (RunSpec& each : specs) each.seed = first++;
    engine.run_group(workload.recipe, specs, {count});
  }
  return units;
}

}  // namespace

std::vector<Workload> workloads(const Puzzle& puzzle) {
  std::vector<Workload> all;
  for (const Variant& variant : read_study(study_source("repair-study")).variants) {
    // A start that is a search of its own is an item below.
    if (!variant.recipe.start_alone().uses_budget())
      all.push_back({variant.name, variant.family, "iterations", variant.recipe});
  }
  for (const char* name : {"repair-best", "repair-weighted"}) {
    const Variant& variant = variant_named(builtin_variants(), name);
    all.push_back({variant.name, variant.family, "iterations", variant.recipe});
  }
  const auto start = [](std::string_view name, int work) {
    return Recipe(fmt::format("start={}({}); destroy=none", name, work));
  };
  const auto free_cells = static_cast<double>(puzzle.pieces.size() - puzzle.pins.size());
  all.push_back({"cas", "cas", "frames", start("cas", bench_width), 1});
  Recipe beam = start("guided", bench_width);
  beam.set("polish", "0");  // its states are not counted
  all.push_back({"guided", "guided", "states", beam, bench_width * free_cells});
  all.push_back({"break-1", "dfs", "nodes", start("dfs", bench_nodes), bench_nodes});
  return all;
}

double measure_rate(const Workload& workload, RunSpec spec, const Machine& machine,
                    double seconds) {
  const Engine engine(machine);
  if (!workload.recipe.loops()) spec.rules = Rules::legal;

  // A short trial warms the caches, and says how much work fills the time.
  spec.budget.iterations = trial_iterations;
  const Stopwatch trial;
  with_threads(1, [&](int /*threads*/) { run_groups(engine, workload, spec, 0, 1); });
  double repeats = std::max(1.0, seconds / trial.seconds() - 1);
  if (workload.recipe.loops()) {
    spec.budget.iterations =
        std::min(default_iterations, static_cast<std::uint64_t>(repeats * trial_iterations));
    repeats *= static_cast<double>(trial_iterations) / static_cast<double>(spec.budget.iterations);
  }
  const auto groups = static_cast<std::uint64_t>(std::max(1.0, repeats));

  std::atomic<double> units = 0;
  double elapsed = 0;
  with_threads(machine.threads, [&](int threads) {
    const Stopwatch clock;
    for_each_chunk(threads, [&](std::size_t thread) {
      units += run_groups(engine, workload, spec, thread << 32U, groups);
    });
    elapsed = clock.seconds();
  });
  return units / elapsed;
}

}  // namespace e2lab
