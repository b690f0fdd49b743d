#include "kernels/dispatch.hpp"

namespace e2lab::kernels {
namespace {

// The compiler's check, unlike xsimd's, also asks whether the system saves the wide registers.
std::vector<const Kernels*> detect() {
  std::vector<const Kernels*> tables = {&scalar_kernels};
#if defined(__x86_64__)
  if (!__builtin_cpu_supports("sse4.2") || !__builtin_cpu_supports("popcnt")) return tables;
  tables.push_back(&sse4_kernels);
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2")) return tables;
  tables.push_back(&avx2_kernels);
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("avx512vl")) {
    tables.push_back(&avx512_kernels);
  }
#elif defined(__aarch64__)
  tables.push_back(&neon_kernels);
#endif
  return tables;
}

}  // namespace

const std::vector<const Kernels*>& available_kernels() {
  static const auto tables = detect();
  return tables;
}

}  // namespace e2lab::kernels
