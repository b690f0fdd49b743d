#include "src/repair/loop/loop.hpp"

#include <algorithm>

#include "src/repair/loop/speculation.hpp"
#include "src/util/parallel.hpp"

namespace e2lab {

void RepairLoop::run(const Listener& listener) {
  Context& first = runs_.front()->run.context();
  const Budget budget = first.budget;
  // Only a timed run needs its own clock here, for its deadline and its tape.
  Clock slicer(first.clock.stop());
  Clock& clock = budget.timed() ? first.clock : slicer;
  share_time();
  const auto scratch = std::make_unique_for_overwrite<LoopScratch>();
  const Clock::Work work = [&](std::uint64_t count) { return advance(count, *scratch, listener); };
  const std::uint64_t steps = runs_.front()->run.steps();
  const double began = clock.seconds();

  clock.begin_other_work();
  for (bool more = true; step_ <= steps && more; ++step_) {
    const double share = static_cast<double>(step_) / static_cast<double>(steps);
    for (Speculation* each : runs_) each->run.begin_step(static_cast<int>(step_) - 1);
    more = budget.timed() ? clock.work_until(began + (budget.seconds - began) * share, work)
                          : clock.work_for(budget.iterations * step_ / steps - done_, work);
  }
  share_time(0);
  for (Speculation* each : runs_) listener.ended(*each);
}

void RepairLoop::share_time(double share) {
  for (Speculation* each : runs_)
    each->run.context().clock.set_share(share / static_cast<double>(runs_.size()));
}

double RepairLoop::seconds_left() const {
  const std::uint64_t left = runs_.front()->run.context().budget.iterations - done_;
  return seconds_an_iteration_ * static_cast<double>(left * size());
}

std::size_t RepairLoop::runs_within(double seconds) const {
  const Context& context = runs_.front()->run.context();
  const double spent = context.clock.cpu_seconds();
  // The first iterations are the slowest, so an early guess would split loops for nothing.
  if (spent * static_cast<double>(size()) < seconds / 16 || done_ == 0) return size();
  const double whole =
      spent * static_cast<double>(context.budget.iterations) / static_cast<double>(done_);
  return static_cast<std::size_t>(std::clamp(seconds / whole, 1.0, static_cast<double>(size())));
}

RepairLoop RepairLoop::split(std::size_t count) {
  share_time(0);
  RepairLoop other = *this;
  runs_.resize(size() - count);
  other.runs_.erase(other.runs_.begin(), other.runs_.begin() + std::ssize(runs_));
  share_time();
  return other;
}

bool RepairLoop::advance(std::uint64_t iterations, LoopScratch& scratch, const Listener& listener) {
  listener.between_slices(*this);
  const Speculation& first = *runs_.front();
  const LoopForm form = first.mode ? first.run.context().machine.form : LoopForm::plain;
  for (const std::uint64_t end = done_ + iterations; done_ < end;) {
    const std::uint64_t count =
        std::min<std::uint64_t>(end - done_, chunks_of(race_.left(), size()));
    // Processor time, or a thread that had to wait would blame the form that it was in.
    const double before = cpu_seconds_here();
    for (Speculation* each : runs_) each->run.allow(count);
    if (form == LoopForm::lanes || (form == LoopForm::fastest && race_.lanes())) {
      Speculation::iterate_in_lanes(runs_, scratch);
    } else {
      for (Speculation* each : runs_) each->iterate_plainly(scratch.hole);
    }
    const double took = cpu_seconds_here() - before;
    race_.record(count * size(), took);
    // The early iterations, which are the slowest, fade from the pace.
    const double weight =
        std::min(1.0, 4.0 * static_cast<double>(count) / static_cast<double>(done_ + count));
    seconds_an_iteration_ +=
        weight * (took / static_cast<double>(count * size()) - seconds_an_iteration_);
    done_ += count;

    const auto ended = [](const Speculation* each) { return each->run.ended(); };
    // The last ones are left to `run`, as a timed run has yet to note this slice on its tape.
    if (std::ranges::all_of(runs_, ended)) return false;
    if (std::ranges::none_of(runs_, ended)) continue;
    share_time(0);
    std::erase_if(runs_, [&](Speculation* each) {
      if (ended(each)) listener.ended(*each);
      return ended(each);
    });
    share_time();
  }
  return true;
}

}  // namespace e2lab
