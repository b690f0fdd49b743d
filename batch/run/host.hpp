#pragma once

#include "batch/run/job.hpp"
#include "batch/store/catalog.hpp"

// What the program finds out about the computer that it runs on.

namespace e2lab {

/// "auto" is the widest. Refuses a set that this processor lacks.
const kernels::Kernels& kernels_named(std::string_view name);

/// The cores that the affinity mask allows, or fewer if Slurm gave the task fewer.
int default_threads();

Launch launch_on(const Machine& machine, const std::string& command, const std::string& plan);

}  // namespace e2lab
