#pragma once

#include <span>

#include "src/search/machine.hpp"
#include "src/search/operator.hpp"
#include "src/search/result.hpp"
#include "src/search/run_spec.hpp"
#include "src/util/random.hpp"

namespace e2lab {

/// The state of one run that its operators share. The engine makes it, and its clock starts then.
struct Context {
  Context(RunSpec spec, const Machine& own_machine, bool with_loop = true)
      : puzzle(*spec.puzzle),
        rules(spec.rules),
        budget(spec.budget),
        given(std::move(spec.given)),
        machine(own_machine),
        kernels(*machine.kernels),
        loops(with_loop),
        checkpoint(spec.checkpoint),
        clock(spec.anytime ? never_stop : *machine.stop,
              spec.anytime ? Time::wall : Time::processor, std::move(spec.replay)),
        stream_seed_(combine(combine(spec.seed, puzzle.fingerprint()), spec.frame)) {}

  /// A stream for one purpose. The variant plays no part in it, so that siblings share a start
  /// board and compare in pairs.
  [[nodiscard]] Random stream(int purpose) const { return Random(combine(stream_seed_, purpose)); }
  [[nodiscard]] Random stream(Axis axis) const { return stream(static_cast<int>(axis)); }
  [[nodiscard]] Board given_or_pins() const {
    return given.empty() ? puzzle.pinned_board() : given;
  }
  const Puzzle& puzzle;
  const Rules rules;
  const Budget budget;
  const Board given;
  const Machine machine;
  const kernels::Kernels& kernels;
  /// Whether the repair loop follows the start, and needs a share of the budget.
  const bool loops;

  Checkpoint* const checkpoint;
  Clock clock;

 private:
  std::uint64_t stream_seed_;
};

/// Fills the empty cells row by row, each with the best fit among `pieces`. Of equal fits it takes
/// the first; with `random`, the first that draws a one, if any does.
void fill_greedily(const Context& context, Board& board, const std::vector<int>& pieces,
                   Random* random);

/// Reorders and turns `codes` at random, as the rules allow, for `cells` to take one each.
void deal_at_random(const Context& context, std::span<const int> cells, std::span<Code> codes,
                    Random& random);

}  // namespace e2lab
