#include "batch/run/job.hpp"

namespace e2lab {

Finished run_job(const Job& job, const Machine& machine) {
  const Record& asked = job.record;
  Clock clock(machine.stop, job.replay ? &asked.tape : nullptr);
  const Context context{*job.puzzle,    rules_named(asked.rules),
                        job.budget,     *machine.kernels,
                        clock,          static_cast<std::uint64_t>(asked.seed),
                        asked.frame,    asked.given.empty() ? nullptr : &asked.given,
                        machine.memory, machine.hurry};
  RunResult result = run_recipe(context, *job.recipe);
  LoopResult& loop = result.loop;

  Record record = asked;
  record.seconds = clock.seconds();
  record.score = result.score;
  record.rim_faults = result.rim_faults;
  record.start_score = result.start_score;
  record.lift = result.score - result.start_score;
  record.iterations = static_cast<std::int64_t>(loop.iterations);
  record.last_best_iter = static_cast<std::int64_t>(loop.events.back().iteration);
  record.restarts = static_cast<std::int64_t>(loop.restarts);
  if (loop.iterations > 0) {
    const auto iterations = static_cast<double>(loop.iterations);
    record.accept_rate = static_cast<double>(loop.accepted) / iterations;
    record.mean_destroy = static_cast<double>(loop.lifted) / iterations;
    record.iters_per_sec = iterations / (record.seconds - loop.events.front().seconds);
  }
  record.isa = machine.kernels->name;
  record.board = std::move(loop.board);
  record.events = std::move(loop.events);
  record.tape = clock.tape();
  record.rings = std::move(result.opening.rings);
  record.fits = std::move(result.opening.fits);
  return {std::move(record), result.opening.exhaustive};
}

}  // namespace e2lab
