#include <algorithm>

#include "src/beam/guided_beam.hpp"
#include "src/beam/pace.hpp"
#include "src/beam/planner.hpp"
#include "src/puzzle/score.hpp"

namespace e2lab {
namespace {

/// After a stop, a run that must still give a board goes on at this width.
constexpr std::size_t width_after_stop = 256;

class BeamDriver {
 public:
  BeamDriver(Context& context, GuidedBeam& beam, const BeamOptions& options)
      : context_(context),
        beam_(beam),
        options_(options),
        planner_(beam.record_bytes()),
        // The repair loop, if any, gets the last tenth of the time.
        pace_(context.clock.seconds(), context.budget.seconds * (context.loops ? 0.9 : 0.99)) {
    context.machine.require_memory(planner_.bytes(size_at(options.width, options)),
                                   fmt::format("a beam of width {}", options.width));
  }

  Opening run() {
    Clock& clock = context_.clock;
    const auto contents = [this](const Transfer& move) {
      context_.clock.transfer(move);
      move(&exhaustive_, sizeof exhaustive_);
      beam_.transfer(move);
    };
    const int cells = beam_.cells_left();
    if (context_.checkpoint != nullptr) context_.checkpoint->restore(contents);
    Tape sizes;
    while (const int before = beam_.cells_left()) {
      const bool stopped = clock.stop().requested();
      if (context_.checkpoint != nullptr) {
        context_.checkpoint->note(cells - before, cells);
        context_.checkpoint->offer(contents, stopped);
      }
      if (stopped) throw Interrupted();
      const bool replays = paced() && clock.replaying();
      const std::uint64_t decision = replays ? clock.decide(0) : packed(choose());
      advance(unpacked(decision));
      // The tape has a size for each cell filled. A stretch fills several, or none if it is
      // stopped.
      for (int cell = 0; cell < before - beam_.cells_left(); ++cell) {
        sizes.push_back(decision);
        if (paced() && (cell > 0 || !replays)) clock.decide(decision);
      }
    }
    return {.board = best_board(),
            .exhaustive = exhaustive_,
            .stopped_tape = narrowed_ ? std::optional(sizes) : std::nullopt};
  }

 private:
  [[nodiscard]] bool paced() const { return options_.width == 0; }

  BeamSize choose() {
    std::size_t width = paced() ? pace_.width(beam_.cells_left()) : options_.width;
    // A run that a stop ends has no use for a narrow beam, and must not save one.
    if (context_.machine.stop->requested() && !context_.clock.stop().requested()) {
      width = std::min(width, width_after_stop);
      narrowed_ = true;
    }
    const BeamSize size = size_at(width, options_);
    return paced() ? planner_.nearest(context_.machine.memory(), size) : size;
  }

  void advance(BeamSize size) {
    const std::vector<std::size_t> widths = next_stretch(size, beam_.size(), beam_.cells_left());
    if (widths.empty()) {
      beam_.advance(size.kept);
      exhaustive_ = exhaustive_ && beam_.size() <= size.kept / 2;
      return pace_.record(context_.clock.seconds(), static_cast<double>(beam_.size()), 1);
    }
    // A narrow stretch runs to its end, or a beam that a stop has narrowed would never get on.
    if (!beam_.advance(widths, size.width > width_after_stop ? *context_.machine.stop : never_stop))
      return;
    exhaustive_ = false;
    pace_.record(context_.clock.seconds(), static_cast<double>(size.width * widths.size()),
                 static_cast<int>(widths.size()));
  }

  /// Noise is part of a key, so the highest key need not have the fewest breaks.
  [[nodiscard]] Board best_board() const {
    const Puzzle& puzzle = context_.puzzle;
    return beam_.board(std::ranges::min(beam_.best_by_key(8), {}, [&](std::size_t state) {
      return breaks(puzzle.grid, puzzle.edges(beam_.board(state))).size();
    }));
  }

  Context& context_;
  GuidedBeam& beam_;
  const BeamOptions& options_;
  BeamPlanner planner_;
  Pace pace_;
  bool exhaustive_ = true;
  bool narrowed_ = false;
};

}  // namespace

Opening run_guided_beam(Context& context, const Board& start, std::vector<int> order,
                        const BeamOptions& options, Random random) {
  GuidedBeam beam(context.puzzle, start, std::move(order), options, context.kernels, random);
  return BeamDriver(context, beam, options).run();
}

}  // namespace e2lab
