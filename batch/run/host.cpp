#include "batch/run/host.hpp"

#include <fmt/chrono.h>
#include <tbb/info.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "kernels/dispatch.hpp"
#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

std::string cpu_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name")) return std::string(trim(line.substr(line.find(':') + 1)));
  }
  return "unknown";
}

}  // namespace

const kernels::Kernels& kernels_named(std::string_view name) {
  if (name == "auto") return kernels::best_kernels();
  std::vector<std::string> names = {"auto"};
  for (const kernels::Kernels* table : kernels::available_kernels()) {
    if (table->name == name) return *table;
    names.emplace_back(table->name);
  }
  refuse_choice("or unavailable instruction set", name, names);
}

int default_threads() {
  const int allowed = tbb::info::default_concurrency();
  for (const char* variable : {"SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE"}) {
    if (const char* given = std::getenv(variable))
      return std::clamp(to_number<int>(given).value_or(allowed), 1, allowed);
  }
  return allowed;
}

Launch launch_on(const Machine& machine, const std::string& command, const std::string& plan) {
  return {fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))),
          E2LAB_VERSION,
          std::string(engine_signature),
          cpu_name(),
          machine.kernels->name,
          machine.threads,
          command,
          plan};
}

}  // namespace e2lab
