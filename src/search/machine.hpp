#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>

#include "kernels/kernels.hpp"

namespace e2lab {

inline constexpr std::size_t default_beam_memory = std::size_t{1800} << 20U;
inline constexpr int max_beam_width = 100'000'000;

/// How the repair loop refills: a hole at a time, or a hole in each lane. Tests force each.
enum class LoopForm : std::uint8_t { fastest, plain, lanes };

class Checkpoint;
class IdleThreads;

/// How runs are carried out. None of it changes the board that a budget in work gives.
struct Machine {
  const kernels::Kernels* kernels = nullptr;
  int threads = 1;
  std::size_t beam_memory = default_beam_memory;  ///< the bytes that the user allows one beam
  std::size_t host_memory = SIZE_MAX;             ///< the bytes that all runs together can get
  /// Once set, runs end without a result.
  const std::atomic<bool>* stop = nullptr;
  /// Once set, a search that can finish at once, with a weaker board, does so.
  const std::atomic<bool>* hurry = nullptr;
  LoopForm form = LoopForm::fastest;
  /// Where a group of runs finds a thread to hand half of them to.
  IdleThreads* idle = nullptr;
  /// For a machine that carries out a single run.
  Checkpoint* checkpoint = nullptr;

  [[nodiscard]] std::size_t memory() const { return std::min(beam_memory, host_memory); }
  /// For a guided beam whose width is fixed: it may pass the allowance by a third, so that every
  /// width that release 1.0 took is still taken.
  [[nodiscard]] std::size_t memory_at_most() const {
    return std::min(beam_memory + beam_memory / 3, host_memory);
  }
  [[nodiscard]] bool stopped() const { return stop != nullptr && *stop; }
  [[nodiscard]] bool hurried() const { return hurry != nullptr && *hurry; }
};

}  // namespace e2lab
