#pragma once

#include <functional>

#include "batch/plan/variant.hpp"
#include "batch/run/job.hpp"

namespace e2lab {

inline constexpr std::string_view attempt_prefix = "solve/attempt=";

/// Guided beams, one after another, that end within `seconds`: short ones first, so that there is
/// a board early and an easy puzzle is soon done, then one with all the rest. It stops at a perfect
/// board, at `target`, and when the machine is hurried.
struct Solver {
  Variant variant;  ///< a guided start
  double seconds = 0;
  int target = 0;
  int first_attempt = 0;
  /// Told each attempt, as a variant of its own. One that was hurried cannot be repeated.
  std::function<void(const Variant&, const Record&, bool hurried)> attempted;

  /// `job` gives the puzzle, the seed and the board to keep.
  [[nodiscard]] Record best_of(Job job, const Machine& machine) const;
};

}  // namespace e2lab
