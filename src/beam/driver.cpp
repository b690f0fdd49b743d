#include "src/beam/driver.hpp"

#include <functional>

namespace e2lab {
namespace {

constexpr std::size_t hurried_width = 256;
/// The tiles of a stage take a few megabytes, however little it keeps.
constexpr std::size_t least_memory_to_widen = std::size_t{12} << 20U;

}  // namespace

void require_room(const Context& context, const GuidedBeam& beam, Breadth asked) {
  const bool keeps_part = asked.kept > 0 && asked.kept < asked.width;
  const std::size_t stored = keeps_part ? asked.kept : asked.width;
  const auto most_in = [&](std::size_t memory) {
    return keeps_part ? beam.most_kept(memory) : beam.widest(memory);
  };
  if (stored > most_in(context.machine.memory_at_most()))
    context.require_width(stored, most_in(context.machine.memory()));
}

BeamDriver::BeamDriver(Context& context, GuidedBeam& beam, Breadth asked, double steps_after)
    : context_(context),
      beam_(beam),
      asked_(asked),
      steps_after_(steps_after),
      // The loop, if any, gets the last tenth.
      pace_(context.clock.seconds(), context.budget.seconds * (context.loops ? 0.9 : 0.99)) {
  require_room(context, beam, asked);
}

void BeamDriver::transfer(const Transfer& move) {
  move(&exhaustive_, sizeof exhaustive_);
  beam_.transfer(move);
}

void BeamDriver::use_checkpoint() {
  if (paced() || context_.machine.checkpoint == nullptr) return;
  checkpoint_ = context_.machine.checkpoint;
  checkpoint_->restore(std::bind_front(&BeamDriver::transfer, this));
}

Breadth BeamDriver::choose() const {
  std::size_t width = paced() ? pace_.width(beam_.cells_left() + steps_after_) : asked_.width;
  if (context_.machine.hurried()) width = std::min(width, hurried_width);
  std::size_t kept = asked_.kept == 0 ? width : std::min(width, asked_.kept);
  if (!paced()) return {width, kept};

  const std::size_t memory = context_.machine.memory();
  const std::size_t widest = beam_.widest(memory);
  // Just past the limit, storing all is better than the little more width.
  if (kept == width && (width <= widest * 3 / 2 || memory < least_memory_to_widen))
    return {std::min(width, widest), std::min(width, widest)};
  kept = std::min(kept, beam_.most_kept(memory));
  return {std::min(width, kept * most_widening), kept};
}

void BeamDriver::advance(Breadth breadth, int cells) {
  const std::vector<std::size_t> widths = next_stage(breadth, beam_.size(), cells);
  if (widths.empty()) {
    beam_.advance(breadth.kept);
    exhaustive_ = exhaustive_ && beam_.size() <= breadth.kept / 2;
    return pace_.record(context_.clock.seconds(), static_cast<double>(beam_.size()), 1);
  }
  const Machine& machine = context_.machine;
  // A stage at the hurried width is not given up, or it would never be done.
  const bool wide = breadth.width > hurried_width;
  if (!beam_.advance(widths, [&] { return machine.stopped() || (wide && machine.hurried()); }))
    return;
  exhaustive_ = false;
  pace_.record(context_.clock.seconds(), static_cast<double>(breadth.width * widths.size()),
               static_cast<int>(widths.size()));
}

void BeamDriver::fill_until(int cells_left) {
  Clock& clock = context_.clock;
  while (beam_.cells_left() > cells_left) {
    const bool stopped = clock.stop_requested();
    if (checkpoint_ != nullptr)
      checkpoint_->offer(std::bind_front(&BeamDriver::transfer, this), stopped);
    if (stopped) throw Interrupted();

    const bool replays = paced() && clock.replaying();
    const std::uint64_t decision = replays ? clock.decide(0) : packed(choose());
    const int before = beam_.cells_left();
    advance(unpacked(decision), before - cells_left);
    // Only now, as a stage that was given up fills no cell.
    for (int cell = 0; cell < before - beam_.cells_left(); ++cell) {
      tape_.push_back(decision);
      if (paced() && (cell > 0 || !replays)) clock.decide(decision);
    }
  }
}

}  // namespace e2lab
