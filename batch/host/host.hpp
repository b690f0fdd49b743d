#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "batch/record/catalog.hpp"
#include "src/search/machine.hpp"

// What the program finds out about the computer that it runs on.

namespace e2lab {

/// What the computer, a container and a batch system allow this process.
struct HostLimits {
  int cores = 1;
  /// The bytes that it can still fill.
  std::size_t memory = SIZE_MAX;
  /// The bytes that it can still reserve, filled or not, under `ulimit -v` and `ulimit -d`.
  std::size_t address_space = SIZE_MAX;
  /// Slurm's variables that are tighter than all that the system enforces, as "NAME=value". A job
  /// inherits those of the job that submitted it, so they may be stale.
  std::vector<std::string> from_slurm;
};

/// The least of the affinity mask, the control groups, Slurm's allowance, the resource limits and
/// the free memory. A test can put its own /proc and /sys under `root`.
HostLimits host_limits(const std::filesystem::path& root = "/");

/// "auto" is the widest. Refuses a set that this processor lacks.
const kernels::Kernels& kernels_named(std::string_view name);

/// Lowers the machine's threads to as many as there is memory for, and gives its runs what is left.
void fit_to_host(Machine& machine, const HostLimits& limits);

/// Makes this process's threads reserve little more address space than they use.
void spare_address_space(const HostLimits& limits);

/// Keeps a threaded LAPACK, which the MIP solver may load, from starting threads or binding ours to
/// one core. It sets variables, so call it before there is a second thread.
void keep_libraries_on_one_thread();

Launch launch_on(const Machine& machine, const std::string& command, const std::string& plan);

/// The memory for a job to ask for, in which `fit_to_host` leaves searches that many bytes.
std::size_t job_megabytes(std::size_t search_bytes, int threads);

}  // namespace e2lab
