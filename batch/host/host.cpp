#include "batch/host/host.hpp"

#include <fmt/chrono.h>
#include <malloc.h>
#include <pthread.h>

#include <algorithm>
#include <fstream>

#include "kernels/dispatch.hpp"
#include "src/engine/engine.hpp"
#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

constexpr std::size_t megabyte = std::size_t{1} << 20U;
constexpr std::size_t thread_stack = 2 * megabyte;
/// What a thread fills without a wide beam.
constexpr std::size_t thread_memory = 2 * megabyte;
/// What the store and the report fill.
constexpr std::size_t shared_memory = 24 * megabyte;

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

void fit_to_host(Machine& machine, const HostLimits& limits) {
  machine.host_memory = SIZE_MAX;
  for (const auto& [room, each] : {std::pair(limits.memory, thread_memory),
                                   {limits.address_space, thread_memory + thread_stack}}) {
    // Threads get at most half, and a tenth stays free for what no estimate covers.
    machine.threads =
        static_cast<int>(std::clamp<std::size_t>(room / 2 / each, 1, machine.threads));
    const std::size_t fixed =
        std::min(room / 2, machine.threads * each) + std::min(room / 4, shared_memory);
    machine.host_memory = std::min(machine.host_memory, room - room / 10 - fixed);
  }
}

std::size_t job_megabytes(std::size_t search_bytes, int threads) {
  // Far more than the program and its threads' sub-beams take, for the store's sake.
  const std::size_t bytes = search_bytes + 8 * shared_memory + 8 * thread_memory * threads;
  return chunks_of(bytes + bytes / 9, megabyte);
}

void spare_address_space(const HostLimits& limits) {
  if (limits.address_space == SIZE_MAX) return;
  // By default each thread reserves a heap of 64 MB and a stack of 8, and freed beams stay
  // reserved.
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_MMAP_THRESHOLD, static_cast<int>(megabyte / 4));
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, thread_stack);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
}

void keep_libraries_on_one_thread() {
  setenv("OPENBLAS_NUM_THREADS", "1", 1);
  setenv("OMP_NUM_THREADS", "1", 1);
  setenv("OMP_PROC_BIND", "false", 1);
}

Launch launch_on(const Machine& machine, const std::string& command, const std::string& plan) {
  return {fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))),
          E2LAB_VERSION,
          engine_signature(),
          cpu_name(),
          machine.kernels->name,
          machine.threads,
          command,
          plan};
}

}  // namespace e2lab
