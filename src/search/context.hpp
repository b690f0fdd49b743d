#pragma once

#include <functional>

#include "src/search/machine.hpp"
#include "src/search/operator.hpp"
#include "src/search/result.hpp"
#include "src/search/run_spec.hpp"
#include "src/util/random.hpp"

namespace e2lab {

/// Told a run's start board, and then each board that beats all before it.
using OnBest = std::function<void(const Event&, const Board&)>;

/// The state of one run that its operators share. The engine makes it, and its clock starts then.
struct Context {
  Context(RunSpec spec, const Machine& own_machine, bool with_loop = true, OnBest listener = {});

  /// A stream for one purpose. The variant plays no part in it, so that siblings share a start
  /// board and compare in pairs.
  [[nodiscard]] Random stream(int purpose) const { return Random(combine(stream_seed_, purpose)); }
  [[nodiscard]] Random stream(Axis axis) const { return stream(static_cast<int>(axis)); }
  [[nodiscard]] Board given_or_pins() const {
    return given.empty() ? puzzle.pinned_board() : given;
  }
  /// Refuses a beam that is wider than the `widest` that the machine's memory holds.
  void require_width(std::size_t width, std::size_t widest) const;

  const Puzzle& puzzle;
  const Rules rules;
  const Budget budget;
  const Board given;
  const Machine machine;
  const kernels::Kernels& kernels;
  /// Whether the repair loop follows the start, and needs a share of the budget.
  const bool loops;
  const OnBest on_best;
  Clock clock;

 private:
  std::uint64_t stream_seed_;
};

}  // namespace e2lab
