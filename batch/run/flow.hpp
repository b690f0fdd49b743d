#pragma once

#include <functional>
#include <optional>

#include "batch/record/job.hpp"

namespace e2lab {

/// Runs jobs through a flow graph: a source, a limiter, parallel runs and one writer. `next` and
/// `write` are each called by one thread at a time. As many runs go at once as the machine has
/// threads and memory for. After a stop or an error no job starts, but those that finish are still
/// written; the first error is then thrown.
void run_flow(const Machine& machine, const std::function<std::optional<Job>()>& next,
              const std::function<void(const Job&, const Record&)>& write);

}  // namespace e2lab
