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

  [[nodiscard]] RunSpec spec() const;
  /// The record of this job, once the engine has run it.
  [[nodiscard]] Record finished(RunResult result, const Machine& machine) const;
};

/// Throws `Interrupted` if the machine is stopped first.
Record run_job(const Job& job, const Machine& machine);

}  // namespace e2lab
