#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "kernels/kernels.hpp"
#include "src/util/error.hpp"
#include "src/util/parallel.hpp"
#include "src/util/stop.hpp"

namespace e2lab {

inline constexpr std::size_t default_search_memory = std::size_t{1800} << 20U;
/// Without a limit from the user, the rounds of a hunt share the above, or this for each thread.
inline constexpr std::size_t hunt_memory_a_thread = std::size_t{256} << 20U;
inline constexpr int max_beam_width = 100'000'000;

/// How the repair loop refills: a hole at a time, or a hole in each lane. Tests force each.
enum class LoopForm : std::uint8_t { fastest, plain, lanes };

/// How runs are carried out. None of it changes the board that a budget in work gives.
struct Machine {
  const kernels::Kernels* kernels = nullptr;
  int threads = 1;
  std::size_t search_memory = default_search_memory;  ///< the bytes that one search may take
  std::size_t shared_memory = SIZE_MAX;  ///< the bytes that all may take that run at once
  std::size_t host_memory = SIZE_MAX;    ///< the bytes that the host has for all runs together
  const Stop* stop = &never_stop;
  LoopForm form = LoopForm::fastest;

  /// What one search can get.
  [[nodiscard]] std::size_t memory() const { return std::min(search_memory, host_memory); }
  /// What all that run at once can get.
  [[nodiscard]] std::size_t room() const { return std::min(shared_memory, host_memory); }
  /// How many threads may each run a search of that many bytes at once.
  [[nodiscard]] int threads_for(std::size_t bytes) const {
    return static_cast<int>(std::clamp<std::size_t>(room() / bytes, 1, threads));
  }
  /// Ends with an error if a search of that many bytes cannot get them. `what` names the search.
  void require_memory(std::size_t bytes, std::string_view what) const {
    if (bytes <= memory()) return;
    const std::string cause = fmt::format("{} needs {} MB, and may take {}", what,
                                          chunks_of(bytes, 1U << 20U), memory() >> 20U);
    if (search_memory <= host_memory) refuse("{}; raise --memory", cause);
    throw std::runtime_error(cause + "; the limits of this host or job leave no more memory");
  }
};

}  // namespace e2lab
