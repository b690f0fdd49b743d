#pragma once

#include <atomic>

#include "batch/record.hpp"
#include "src/run/run.hpp"

namespace e2lab {

/// One run, ready to go.
struct Job {
  /// The key and the given board. For a replay, the whole stored record.
  Record record;
  const Puzzle* puzzle = nullptr;
  const Recipe* recipe = nullptr;
  Budget budget;
  bool replay = false;
};

/// How runs are carried out. None of it changes a board.
struct Machine {
  const kernels::Kernels* kernels = nullptr;
  int threads = 1;
  std::size_t memory = default_beam_memory;  ///< for each beam
  const std::atomic<bool>* stop = nullptr;
  const std::atomic<bool>* hurry = nullptr;
};

struct Finished {
  Record record;
  bool exhaustive = false;  ///< as in `Opening`
};

/// Throws `Interrupted` if the machine is stopped first.
Finished run_job(const Job& job, const Machine& machine);

}  // namespace e2lab
