#pragma once

#include <cstdint>
#include <string>

#include "kernels/kernels.hpp"
#include "src/puzzle/puzzle.hpp"
#include "src/run/clock.hpp"
#include "src/util/random.hpp"

namespace e2lab {

/// How much a run may do, and when it may stop early. Zero means not set.
struct Budget {
  std::uint64_t iterations = 0;
  double seconds = 0;
  int target = 0;           ///< stop at this score
  std::uint64_t stall = 0;  ///< stop after this many iterations without a new best

  [[nodiscard]] bool timed() const { return seconds > 0; }
  /// "100000 iterations, target 440".
  [[nodiscard]] std::string text() const;
  bool operator==(const Budget&) const = default;
};

inline constexpr std::size_t default_beam_memory = std::size_t{1800} << 20U;
inline constexpr int max_beam_width = 100'000'000;

/// What every operator of a run may use.
struct Context {
  const Puzzle& puzzle;
  Rules rules;
  Budget budget;
  const kernels::Kernels& kernels;
  Clock& clock;
  std::uint64_t seed = 1;
  int frame = -1;                            ///< the given frame's number, or -1
  const Board* given = nullptr;              ///< a frame, or a user's board
  std::size_t memory = default_beam_memory;  ///< the most bytes that a beam may take
  /// Once set, the guided beam narrows and finishes at once.
  const std::atomic<bool>* hurry = nullptr;
  bool loops =
      true;  ///< whether the repair loop follows the start, and needs a share of the budget

  /// A stream for one purpose. The variant plays no part in it, so that siblings share a start
  /// board and compare in pairs.
  [[nodiscard]] Random stream(int purpose) const {
    return Random(combine(combine(combine(seed, puzzle.fingerprint()), frame), purpose));
  }
  /// Refuses a beam that would not fit in `memory`.
  void require_width(std::size_t width, std::size_t widest) const;
  [[nodiscard]] Board given_or_pins() const {
    return given != nullptr ? *given : puzzle.pinned_board();
  }
};

}  // namespace e2lab
