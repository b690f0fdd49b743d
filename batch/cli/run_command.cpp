#include "batch/cli/console.hpp"
#include "batch/cli/shared_flags.hpp"
#include "batch/cli/single_runs.hpp"
#include "batch/run/flow.hpp"

namespace e2lab {
namespace {

int run_once(const Arguments& arguments) {
  Machine machine = machine_of(arguments);
  Variant variant = with_settings(
      variant_named(builtin_variants(), arguments.text("--variant", "greedy-mismatch")),
      settings_of(arguments));
  if (arguments.has("--start")) variant.start_from(arguments.text("--start"));
  Study study{.variants = {variant}};
  apply_axes(arguments, study);
  Plan plan(study, budget_of(arguments), read_options_of(arguments));

  machine.stop = &catch_stop_signals();
  OptionalStore store(arguments, plan, machine, true);
  for (std::uint64_t index = 0; index < plan.axes().size(); ++index) {
    const Job job = plan.job(plan.axes().point(index));
    Record record;
    with_threads(machine.threads, [&] { record = run_job(job, machine).record; });
    store.add(record, plan.catalog().variants.front());
    print_record(record, *job.puzzle, arguments.has("--json"));
  }
  store.finish();
  return 0;
}

}  // namespace

Command run_command() {
  return {
      "run", "One run of one variant",
      "e2lab run --variant random-destroy --set k=8 --iterations 1e6",
      joined({{{"--variant",
                "NAME",
                "A built-in variant (default: greedy-mismatch)",
                {},
                builtin_variant_names()},
               set_flag(),
               {"--start", "BOARD", "Begin from this board, whole or partial: a file, a link or -"},
               puzzle_flag(),
               {"--seed", "N", "Default 1"},
               rules_flag()},
              budget_flags(),
              {output_flag("Also store the run in this results file"), json_flag()},
              machine_flags(),
              reading_flags()}),
      run_once};
}

}  // namespace e2lab
