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
  for (const char* name : {"repair-best", "repair-weighted", "repair-recent"}) {
    const Variant& variant = variant_named(builtin_variants(), name);
    all.push_back({variant.name, variant.family, "iterations", variant.recipe});
  }
  const auto add_search = [&](Workload search) {
    search.recipe = Recipe(fmt::format("start={}; destroy=none", search.start));
    all.push_back(std::move(search));
  };
  const auto free_cells = static_cast<double>(puzzle.pieces.size() - puzzle.pins.size());
  add_search({"cas", "cas", "frames", {}, fmt::format("cas({})", bench_width), 1, 40});
  add_search({"guided",
              "guided",
              "states",
              {},
              fmt::format("guided({})", bench_width),
              bench_width * free_cells,
              1});
  add_search({"break-1", "dfs", "nodes", {}, fmt::format("dfs({})", bench_nodes), bench_nodes, 3});
  return all;
}

double measure_rate(const Workload& workload, RunSpec spec, const Machine& machine,
                    double seconds) {
  const Engine engine(machine);
  if (!workload.recipe.loops()) spec.rules = Rules::legal;

  // A short trial warms the caches, and says how much work fills the time.
  RunSpec brief = spec;
  brief.budget.iterations = std::min(trial_iterations, spec.budget.iterations);
  const Stopwatch trial;
  with_threads(1, [&](int /*threads*/) { run_groups(engine, workload, brief, 0, 1); });
  const std::uint64_t longer =
      workload.recipe.loops() ? spec.budget.iterations / brief.budget.iterations : 1;
  const auto groups = static_cast<std::uint64_t>(
      std::max(1.0, (seconds / trial.seconds() - 1) / static_cast<double>(longer)));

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
