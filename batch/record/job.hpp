#pragma once

#include "batch/record/record.hpp"
#include "src/engine/engine.hpp"

namespace e2lab {

/// One run, ready to go.
struct Job {
  /// The key and the given board. For a replay, the whole stored record.
  Record record;
  const Puzzle* puzzle = nullptr;
  const Recipe* recipe = nullptr;
  Budget budget;
  bool replay = false;
  bool anytime = false;  ///< as in `RunSpec`
  Checkpoint* checkpoint = nullptr;
  std::size_t most_memory = SIZE_MAX;  ///< less than the machine seems to have, if that has run out
  /// For a job with no recipe: makes its row, in place of the engine. It may take `most_memory`.
  std::function<Record(const Machine&)> search;

  [[nodiscard]] RunSpec spec() const {
    return {puzzle,
            rules_named(record.rules),
            budget,
            static_cast<std::uint64_t>(record.seed),
            record.frame,
            record.given,
            replay ? std::optional(record.tape) : std::nullopt,
            anytime,
            checkpoint};
  }
  /// The record of this job, once the engine has run it.
  [[nodiscard]] Record finished(RunResult result, const Machine& machine) const {
    LoopResult& loop = result.loop;
    Record done{record.variant, record.puzzle, record.seed, record.rules, record.frame};
    done.score = result.score;
    done.rim_faults = result.rim_faults;
    done.origin = record.origin;
    done.source = record.source;
    done.start_score = record.origin.empty() ? result.start_score : record.start_score;
    done.lift = result.score - done.start_score;
    done.iterations = static_cast<std::int64_t>(loop.iterations);
    done.last_best_iter = static_cast<std::int64_t>(loop.events.back().iteration);
    done.restarts = static_cast<std::int64_t>(loop.restarts);
    done.cpu_seconds = result.cpu_seconds;
    // A round may span several processes, so its wall time says nothing.
    if (record.traits().has_yield)
      loop.events.front().seconds = result.seconds = result.cpu_seconds;
    done.seconds = result.seconds;
    const auto iterations = static_cast<double>(loop.iterations);
    done.accept_rate = static_cast<double>(loop.accepted) / iterations;
    done.mean_destroy = static_cast<double>(loop.lifted) / iterations;
    done.iters_per_sec = iterations / (result.cpu_seconds - result.start_cpu_seconds);
    done.isa = machine.kernels->name;
    done.revision = record.revision;
    done.kind = record.kind;
    done.board = std::move(loop.board);
    done.given = record.given;
    done.events = std::move(loop.events);
    done.tape = std::move(result.tape);
    done.rings = std::move(result.opening.rings);
    done.fits = std::move(result.opening.fits);
    done.seal();
    return done;
  }
};

}  // namespace e2lab
