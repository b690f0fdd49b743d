#include "batch/record/job.hpp"

namespace e2lab {

RunSpec Job::spec() const {
  return {puzzle,
          rules_named(record.rules),
          budget,
          static_cast<std::uint64_t>(record.seed),
          record.frame,
          record.given,
          replay ? std::optional(record.tape) : std::nullopt};
}

Record Job::finished(RunResult result, const Machine& machine) const {
  LoopResult& loop = result.loop;
  Record done{record.variant, record.puzzle, record.seed, record.rules, record.frame};
  done.score = result.score;
  done.rim_faults = result.rim_faults;
  done.start_score = result.start_score;
  done.lift = result.score - result.start_score;
  done.iterations = static_cast<std::int64_t>(loop.iterations);
  done.last_best_iter = static_cast<std::int64_t>(loop.events.back().iteration);
  done.restarts = static_cast<std::int64_t>(loop.restarts);
  done.seconds = result.seconds;
  if (loop.iterations > 0) {
    const auto iterations = static_cast<double>(loop.iterations);
    done.accept_rate = static_cast<double>(loop.accepted) / iterations;
    done.mean_destroy = static_cast<double>(loop.lifted) / iterations;
    done.iters_per_sec = iterations / (result.seconds - loop.events.front().seconds);
  }
  done.isa = machine.kernels->name;
  done.revision = record.revision;
  done.board = std::move(loop.board);
  done.given = record.given;
  done.events = std::move(loop.events);
  done.tape = std::move(result.tape);
  done.rings = std::move(result.opening.rings);
  done.fits = std::move(result.opening.fits);
  return done;
}

Record run_job(const Job& job, const Machine& machine) {
  return job.finished(Engine(machine).run(*job.recipe, job.spec()), machine);
}

}  // namespace e2lab
