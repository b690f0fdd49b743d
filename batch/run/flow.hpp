#pragma once

#include <functional>
#include <optional>

#include "batch/run/job.hpp"

namespace e2lab {

/// Calls `work` with exactly that many threads at the disposal of its parallel parts.
void with_threads(int threads, const std::function<void()>& work);

/// Runs jobs through a flow graph: a source, a limiter, parallel runs and one writer. `next` and
/// `write` are each called by one thread at a time. After a stop or an error no job starts, but
/// those that finish are still written; the first error is then thrown.
void run_flow(const Machine& machine, const std::function<std::optional<Job>()>& next,
              const std::function<void(const Job&, const Record&)>& write);

}  // namespace e2lab
