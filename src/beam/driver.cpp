#include <algorithm>
#include <memory>

#include "src/beam/guided_beam.hpp"
#include "src/beam/mender.hpp"
#include "src/beam/pace.hpp"
#include "src/beam/planner.hpp"

namespace e2lab {
namespace {

/// After a stop, a run that must still give a board goes on at this width.
constexpr std::size_t width_after_stop = 256;

/// About the time of `most_polish_work`.
constexpr double most_polish_core_seconds = 40;
/// The polish gets a board of the last layer for each so much work.
constexpr std::uint64_t work_a_board = 2048;
/// Noise is part of a key, so the highest key need not have the fewest breaks.
constexpr std::size_t fewest_boards = 8;
/// A try of the polish takes a few milliseconds.
constexpr double least_polish_seconds = 0.01;

class BeamDriver {
 public:
  BeamDriver(Context& context, std::unique_ptr<GuidedBeam> beam, Mender& mender,
             const BeamOptions& options)
      : context_(context),
        beam_(std::move(beam)),
        mender_(mender),
        options_(options),
        planner_(beam_->record_bytes()),
        cells_(beam_->cells_left()),
        // The repair loop, if any, gets the last tenth of the time.
        deadline_(context.budget.seconds * (context.loops ? 0.9 : 0.99)),
        pace_(context.clock.seconds(), deadline_ - polish_seconds()) {
    context.machine.require_memory(planner_.bytes(size_at(options.width, options)),
                                   fmt::format("a beam of width {}", options.width));
  }

  Opening run() {
    if (context_.checkpoint != nullptr) context_.checkpoint->restore(contents_);
    if (!polishing_) fill();
    polish();
    return {.board = mender_.best(),
            .exhaustive = exhaustive_,
            .stopped_tape = cut_short_ ? std::optional(decisions_) : std::nullopt};
  }

 private:
  [[nodiscard]] bool paced() const { return options_.width == 0; }
  [[nodiscard]] bool replays() const { return paced() && context_.clock.replaying(); }
  /// A run that a stop ends has no use for a hasty finish, and must not save one.
  [[nodiscard]] bool must_hurry() const {
    return context_.machine.stop->requested() && !context_.clock.stop().requested();
  }
  [[nodiscard]] double polish_seconds() const {
    const double share = deadline_ * options_.polish / (1 + options_.polish);
    return share < least_polish_seconds
               ? 0
               : std::min(share, most_polish_core_seconds / context_.machine.threads);
  }

  void save_or_stop() {
    const bool stopped = context_.clock.stop().requested();
    if (context_.checkpoint != nullptr) {
      context_.checkpoint->note(polishing_ ? cells_ : cells_ - beam_->cells_left(), cells_,
                                mender_.work());
      context_.checkpoint->offer(contents_, stopped);
    }
    if (stopped) throw Interrupted();
  }

  void fill() {
    Clock& clock = context_.clock;
    while (const int before = beam_->cells_left()) {
      save_or_stop();
      const std::uint64_t decision = replays() ? clock.decide(0) : packed(choose());
      advance(unpacked(decision));
      // The tape has a size for each cell filled. A stretch fills several, or none if it is
      // stopped.
      for (int cell = 0; cell < before - beam_->cells_left(); ++cell) {
        decisions_.push_back(decision);
        if (paced() && (cell > 0 || !replays())) clock.decide(decision);
      }
    }
  }

  /// The last decision of a beam is the work of its polish.
  void polish() {
    Clock& clock = context_.clock;
    // The widths, and not the time, choose the boards, so a replay has the same.
    const auto width = static_cast<double>(polishing_ ? options_.width : median_width(decisions_));
    const auto planned =
        static_cast<std::uint64_t>(exhaustive_ ? 0 : polish_work(options_.polish, width, cells_));
    if (!std::exchange(polishing_, true)) {
      for (const std::size_t state : beam_->best_by_key(
               std::clamp<std::size_t>(planned / work_a_board, fewest_boards, Mender::most_boards)))
        mender_.offer(beam_->board(state));
    }
    beam_.reset();

    const std::uint64_t budget = replays() ? clock.decide(0) : planned;
    double took = 0;
    const auto goes_on = [&] {
      if (!paced() || replays()) return mender_.work() < budget;
      return planned > 0 && polish_seconds() > 0 && clock.seconds() + took < deadline_ &&
             static_cast<double>(mender_.work()) < most_polish_work;
    };
    while (mender_.has_hope() && goes_on()) {
      save_or_stop();
      if (!replays() && must_hurry()) {
        cut_short_ = true;
        break;
      }
      const double before = clock.seconds();
      mender_.advance();
      took = clock.seconds() - before;
    }
    decisions_.push_back(mender_.work());
    if (paced() && !replays()) clock.decide(mender_.work());
  }

  BeamSize choose() {
    std::size_t width = paced() ? pace_.width(beam_->cells_left()) : options_.width;
    if (must_hurry()) {
      width = std::min(width, width_after_stop);
      cut_short_ = true;
    }
    const BeamSize size = size_at(width, options_);
    return paced() ? planner_.nearest(context_.machine.memory(), size) : size;
  }

  void advance(BeamSize size) {
    const std::vector<std::size_t> widths = next_stretch(size, beam_->size(), beam_->cells_left());
    if (widths.empty()) {
      beam_->advance(size.kept);
      exhaustive_ = exhaustive_ && beam_->size() <= size.kept / 2;
      return pace_.record(context_.clock.seconds(), static_cast<double>(beam_->size()), 1);
    }
    // A narrow stretch runs to its end, or a beam that a stop has narrowed would never get on.
    if (!beam_->advance(widths,
                        size.width > width_after_stop ? *context_.machine.stop : never_stop))
      return;
    exhaustive_ = false;
    pace_.record(context_.clock.seconds(), static_cast<double>(size.width * widths.size()),
                 static_cast<int>(widths.size()));
  }

  Context& context_;
  std::unique_ptr<GuidedBeam> beam_;  // until the polish begins
  Mender& mender_;
  const BeamOptions& options_;
  BeamPlanner planner_;
  int cells_;
  double deadline_;
  Pace pace_;
  Tape decisions_;
  bool exhaustive_ = true;
  bool polishing_ = false;
  bool cut_short_ = false;
  const Checkpoint::Contents contents_ = [this](const Transfer& move) {
    context_.clock.transfer(move);
    move(&exhaustive_, sizeof exhaustive_);
    move(&polishing_, sizeof polishing_);
    polishing_ ? mender_.transfer(move) : beam_->transfer(move);
  };
};

}  // namespace

Opening run_guided_beam(Context& context, const Board& start, std::vector<int> order,
                        const BeamOptions& options, Random random) {
  auto beam = std::make_unique<GuidedBeam>(context.puzzle, start, std::move(order), options,
                                           context.kernels, random);
  Mender mender(context.puzzle, start, context.kernels, Random(random.bits()));
  return BeamDriver(context, std::move(beam), mender, options).run();
}

}  // namespace e2lab
