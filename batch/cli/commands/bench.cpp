#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>

#include "batch/cli/command.hpp"
#include "batch/cli/console.hpp"
#include "batch/cli/shared_flags.hpp"
#include "batch/plan/study.hpp"
#include "batch/record/fields.hpp"
#include "batch/report/page.hpp"
#include "kernels/dispatch.hpp"
#include "src/engine/engine.hpp"
#include "src/puzzle/builtin.hpp"
#include "src/util/parallel.hpp"

namespace e2lab {
namespace {

/// One kind of work whose rate `e2lab bench` gives.
struct Workload {
  std::string name;
  std::string family;
  std::string unit;
  Recipe recipe;
  /// The units in one run; 0 for the repair loop, whose runs count their iterations.
  double units = 0;
};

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

/// Each repair variant of the published study, then CAS, the guided beam and the depth-first
/// search.
std::vector<Workload> workloads(const Puzzle& puzzle) {
  std::vector<Workload> all;
  for (const Variant& variant : read_study(study_source("repair-study")).variants) {
    // A start that is a search of its own is an item below.
    if (!variant.recipe.start_alone().uses_budget())
      all.push_back({variant.name, variant.family, "iterations", variant.recipe});
  }
  const auto start = [](std::string_view name, int work) {
    return Recipe(fmt::format("start={}({}); destroy=none", name, work));
  };
  const auto free_cells = static_cast<double>(puzzle.pieces.size() - puzzle.pins.size());
  all.push_back({"cas", "cas", "frames", start("cas", bench_width), 1});
  all.push_back(
      {"guided", "guided", "states", start("guided", bench_width), bench_width * free_cells});
  all.push_back({"break-1", "dfs", "nodes", start("dfs", bench_nodes), bench_nodes});
  return all;
}

/// The units a second of wall time, with each of the machine's threads on runs of its own, for
/// about that long. Repair runs go in groups, as in a grid, and have up to the default budget each.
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

class BenchCommand : public Command {
 public:
  explicit BenchCommand(Flags& flags) {
    flags.seconds("--seconds", seconds_, 1e-6, max_seconds,
                  "About how long to measure each instruction set (default 20)");
    flags.choice("--rules", {"legal", "study"}, rules_, "For the repair loop; default legal");
    json_flag(flags, json_);
    machine_.declare(flags);
    flags.explain("--isa all measures each instruction set that this processor has.");
  }

  int run() override {
    const bool every_set = machine_.take_all_sets();
    Machine machine = machine_.machine();
    std::vector<int> thread_counts = {1};
    for (const int part : {8, 4, 2, 1}) {
      if (machine.threads / part > thread_counts.back())
        thread_counts.push_back(machine.threads / part);
    }
    std::vector tables = {machine.kernels};
    if (every_set)
      tables.assign(kernels::available_kernels().begin(), kernels::available_kernels().end());

    const Puzzle puzzle = builtin_puzzles("corners-00").front();
    const std::vector<Workload> items = workloads(puzzle);
    const double each = seconds_ / static_cast<double>(items.size() * thread_counts.size());
    for (const kernels::Kernels* table : tables) {
      machine.kernels = table;
      print_heading(*table, thread_counts);
      std::vector<double> log_speedups(thread_counts.size());
      for (const Workload& item : items) {
        std::string line = fmt::format("{:<19}{:<10}{:<12}", item.name, item.family, item.unit);
        double alone = 0;
        for (std::size_t column = 0; column < thread_counts.size(); ++column) {
          machine.threads = thread_counts[column];
          const double rate = measure_rate(item, {&puzzle, rules_named(rules_)}, machine, each);
          if (column == 0) alone = rate;
          log_speedups[column] += std::log(rate / alone) / static_cast<double>(items.size());
          line += fmt::format("{:>12}", compact(rate));
          if (json_) print_rate(item, machine, rate);
        }
        if (!json_) print_line(line);
        flush_output();
      }
      if (json_ || thread_counts.size() == 1) continue;
      std::string line = fmt::format("{:<41}", "over one thread, as a geometric mean");
      for (const double speedup : log_speedups)
        line += fmt::format("{:>11.2f}x", std::exp(speedup));
      print_line(line);
    }
    return 0;
  }

 private:
  static void print_rate(const Workload& item, const Machine& machine, double rate) {
    print_line(Fields()
                   .add("name", item.name)
                   .add("family", item.family)
                   .add("unit", item.unit)
                   .add("rate", rate)
                   .add("threads", machine.threads)
                   .add("isa", machine.kernels->name)
                   .json());
  }

  void print_heading(const kernels::Kernels& table, const std::vector<int>& thread_counts) const {
    if (json_) return;
    print_line(fmt::format("{}, {} rules", table.name, rules_));
    std::string line = fmt::format("{:<19}{:<10}{:<12}", "variant", "family", "a second");
    for (const int threads : thread_counts)
      line += fmt::format("{:>12}", threads == 1 ? "1 thread" : fmt::format("{} threads", threads));
    print_line(line);
  }

  double seconds_ = 20;
  std::string rules_ = "legal";
  bool json_ = false;
  MachineFlags machine_;
};

const bool has_bench = add_command<BenchCommand>(
    {"bench", "This machine's rates for each kind of search", "e2lab bench --isa all"});

}  // namespace
}  // namespace e2lab
