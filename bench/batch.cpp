// The writer alone, and whole grids on more and more threads.
#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>
#include <memory>

#include "batch/host/host.hpp"
#include "batch/run/grid.hpp"
#include "batch/store/writer.hpp"
#include "bench/suites.hpp"

namespace e2lab::bench {
namespace {

std::shared_ptr<Plan> plan_of(const std::string& study) {
  return std::make_shared<Plan>(read_study({"benchmark", study}), Budget{}, ReadOptions{});
}

const std::string& scratch_file() {
  static const std::string path =
      std::filesystem::temp_directory_path() / fmt::format("e2lab-bench-{}.h5", getpid());
  return path;
}

Work write_rows(int rows) {
  const auto plan = plan_of("variants = 'random-destroy'\niterations = 3000");
  const Job job = plan->job({});
  const Machine machine{&kernels::best_kernels()};
  const Record record = job.finished(Engine(machine).run(*job.recipe, job.spec()), machine);
  return [=, row = record]() mutable {
    StoreWriter writer(scratch_file(), plan->catalog(), [](const Record&) {});
    writer.publishing([&] {
      for (row.seed = 0; row.seed < rows; ++row.seed) writer.add(row);
    });
    std::filesystem::remove(scratch_file());
    return rows;
  };
}

void add_grid(const std::string& name, const std::string& study) {
  const int cores = host_limits().cores;
  for (int threads = 1; threads < 2 * cores; threads *= 2) {
    const Machine machine{&kernels::best_kernels(), std::min(threads, cores)};
    add(fmt::format("threads/{}/{}", name, machine.threads), "runs", [=]() -> Work {
      return [=] {
        const auto plan = plan_of(study);
        GridSource grid(*plan);
        run_pipeline(grid, machine, {scratch_file(), "benchmark"});
        std::filesystem::remove(scratch_file());
        return static_cast<double>(plan->space().size());
      };
    });
  }
}

}  // namespace

void add_batch_benchmarks() {
  for (const int rows : {10'000, 100'000})
    add(fmt::format("writer/{}", rows), "rows", [=] { return write_rows(rows); });
  add_grid("grid",
           "variants = ['random-destroy', 'greedy-mismatch']\npuzzles = 'corners'\nseeds = '1-4'");
  add_grid("short_runs", "variants = 'random-destroy'\nseeds = '1-2000'\niterations = 3000");
  add_grid("frames", "variants = 'cas'\nframes = 2000");
  for (const char* beam : {"cas", "guided"}) {
    add_grid(fmt::format("one_{}_beam", beam),
             fmt::format("variants = 'wide'\n[[variant]]\nname = 'wide'\nparent = '{}'\nset = {{ "
                         "width = 500_000 }}",
                         beam));
  }
}

}  // namespace e2lab::bench
