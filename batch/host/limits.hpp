#pragma once

#include <cstddef>
#include <filesystem>

namespace e2lab {

/// What the computer, a container and a batch system allow this process.
struct HostLimits {
  int cores = 1;
  /// The bytes that it can still fill.
  std::size_t memory = SIZE_MAX;
  /// The bytes that it can still reserve, filled or not, under `ulimit -v` and `ulimit -d`.
  std::size_t address_space = SIZE_MAX;
};

/// The least of the affinity mask, the control groups, Slurm's allowance, the resource limits and
/// the free memory. A test can put its own /proc and /sys under `root`.
HostLimits host_limits(const std::filesystem::path& root = "/");

}  // namespace e2lab
