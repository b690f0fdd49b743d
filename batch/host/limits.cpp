#include "batch/host/host.hpp"

#include <sys/resource.h>
#include <tbb/info.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "src/util/text.hpp"

namespace e2lab {
namespace {

using Path = std::filesystem::path;
using Amount = std::optional<std::size_t>;
constexpr std::size_t kilobyte = 1024;

/// Empty if there is no such file.
std::string contents_of(const Path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

/// Nothing where the file says "max" or -1.
Amount number_in(const Path& path, std::size_t place = 0) {
  const std::string text = contents_of(path);
  const auto words = split(text, " \n");
  return place < words.size() ? to_number<std::size_t>(words[place]) : std::nullopt;
}

Amount number_after(std::string_view text, std::string_view key) {
  const auto words = split(text, " \t\n");
  const auto found = std::ranges::find(words, key);
  return words.end() - found > 1 ? to_number<std::size_t>(found[1]) : std::nullopt;
}

Amount number_from(const char* variable) {
  const char* text = std::getenv(variable);
  const Amount number = text != nullptr ? to_number<std::size_t>(text) : std::nullopt;
  return number == 0U ? std::nullopt : number;
}

void lower(std::size_t& room, std::size_t limit, std::size_t used) {
  room = std::min(room, limit - std::min(limit, used));
}

void lower_cores(HostLimits& limits, std::size_t cores) {
  limits.cores = static_cast<int>(std::clamp<std::size_t>(cores, 1, limits.cores));
}

/// The folders of this process's control groups and of their ancestors, in either version.
std::vector<Path> control_groups(const Path& root) {
  const std::string memberships = contents_of(root / "proc/self/cgroup");
  const std::string mounts = contents_of(root / "proc/self/mountinfo");
  std::vector<Path> folders;
  for (const std::string_view mount : split(mounts, "\n")) {
    // "36 27 0:32 /job /sys/fs/cgroup/cpu rw - cgroup cgroup rw,cpu" shows the group /job there.
    const auto fields = split(mount, " ");
    if (fields.size() < 9 || !fields.end()[-3].starts_with("cgroup")) continue;
    const bool unified = fields.end()[-3] == "cgroup2";
    for (const std::string_view membership : split(memberships, "\n")) {
      // "4:cpu,cpuacct:/job/step", or in the unified version "0::/job/step".
      const std::string_view rest = membership.substr(membership.find(':') + 1);
      const auto controllers = split(rest.substr(0, rest.find(':')), ",");
      if (unified != controllers.empty() ||
          (!unified && std::ranges::count(split(fields.back(), ","), controllers[0]) == 0))
        continue;
      folders.push_back(root / Path(fields[4]).relative_path());
      for (const Path& part : Path(rest.substr(rest.find(':') + 1)).lexically_relative(fields[3])) {
        if (part == "..") break;
        if (part != ".") folders.push_back(folders.back() / part);
      }
    }
  }
  return folders;
}

void apply_control_group(HostLimits& limits, const Path& group) {
  const auto quota = [&](Amount time, Amount period) {
    if (time && period > 0U) lower_cores(limits, *time / *period);
  };
  quota(number_in(group / "cpu.max"), number_in(group / "cpu.max", 1));
  quota(number_in(group / "cpu.cfs_quota_us"), number_in(group / "cpu.cfs_period_us"));
  for (const char* file : {"memory.max", "memory.high", "memory.limit_in_bytes"}) {
    const Amount limit = number_in(group / file);
    if (!limit) continue;
    // Cached files give way, so only the memory of the group's processes counts as used.
    const std::string usage = contents_of(group / "memory.stat");
    lower(limits.memory, *limit,
          number_after(usage, "anon").value_or(number_after(usage, "total_rss").value_or(0)));
  }
}

void apply_slurm(HostLimits& limits, std::size_t resident) {
  const HostLimits enforced = limits;
  const auto note = [&](const char* variable, bool tighter) {
    if (tighter) limits.from_slurm.push_back(std::string(variable) + '=' + std::getenv(variable));
  };
  const char* cores_variable =
      number_from("SLURM_CPUS_PER_TASK") ? "SLURM_CPUS_PER_TASK" : "SLURM_CPUS_ON_NODE";
  const Amount cores = number_from(cores_variable);
  if (cores) lower_cores(limits, *cores);
  note(cores_variable, limits.cores < enforced.cores);
  for (const auto& [variable, count] : {std::pair("SLURM_MEM_PER_NODE", std::size_t{1}),
                                        {"SLURM_MEM_PER_CPU", cores.value_or(1)}}) {
    const Amount megabytes = number_from(variable);
    if (!megabytes) continue;
    lower(limits.memory, (*megabytes << 20U) * count, resident);
    note(variable, (*megabytes << 20U) * count < enforced.memory);
  }
}

}  // namespace

HostLimits host_limits(const Path& root) {
  HostLimits limits{tbb::info::default_concurrency()};
  const std::string system = contents_of(root / "proc/meminfo");
  if (const Amount available = number_after(system, "MemAvailable:"))
    limits.memory = *available * kilobyte;
  for (const Path& group : control_groups(root)) apply_control_group(limits, group);

  const std::string status = contents_of(root / "proc/self/status");
  const auto used = [&](const char* key) {
    return number_after(status, key).value_or(0) * kilobyte;
  };
  apply_slurm(limits, used("VmRSS:"));
  for (const auto& [resource, key] : {std::pair(RLIMIT_AS, "VmSize:"), {RLIMIT_DATA, "VmData:"}}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
      lower(limits.address_space, limit.rlim_cur, used(key));
  }
  return limits;
}

}  // namespace e2lab
