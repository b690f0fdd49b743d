#pragma once

#include "batch/host/limits.hpp"
#include "batch/record/catalog.hpp"
#include "src/search/machine.hpp"

// What the program finds out about the computer that it runs on.

namespace e2lab {

/// "auto" is the widest. Refuses a set that this processor lacks.
const kernels::Kernels& kernels_named(std::string_view name);

/// Lowers the machine's threads to as many as there is memory for, and gives its runs what is left.
void fit_to_host(Machine& machine, const HostLimits& limits);

/// Makes this process's threads reserve little more address space than they use.
void spare_address_space(const HostLimits& limits);

Launch launch_on(const Machine& machine, const std::string& command, const std::string& plan);

}  // namespace e2lab
