#include "src/repair/loop/loop.hpp"

#include <algorithm>
#include <cstring>

#include "src/repair/loop/repair_run.hpp"
#include "src/util/parallel.hpp"

namespace e2lab {
namespace {

/// An annealing run holds each of this many temperatures for an equal share of its budget.
constexpr std::uint64_t cooling_stages = 256;

std::unique_ptr<LoopScratch> scratch_for(const RepairRun& run) {
  auto scratch = std::make_unique_for_overwrite<LoopScratch>();
  if (!run.lane_mode()) return scratch;
  const Context& context = run.context();
  std::memset(scratch->batch.words, 0, kernels::most_lane_hole * sizeof scratch->batch.words[0]);
  std::ranges::fill(scratch->batch.noise, 0);
  scratch->batch.width = context.puzzle.grid.width;
  scratch->batch.shaped = context.rules == Rules::legal;
  scratch->batch.mode = *run.lane_mode();
  for (int lane = 0; lane < context.kernels.lanes; ++lane)
    scratch->word_place[lane] = kernels::word_place(lane, context.kernels.lanes);
  return scratch;
}

}  // namespace

void RepairLoop::run(const Listener& listener) {
  Context& first = runs_.front()->context();
  const Budget budget = first.budget;
  // Only a timed run needs its own clock here, for its deadline and its tape.
  Clock slicer(first.machine.stop);
  Clock& clock = budget.timed() ? first.clock : slicer;
  share_time();
  const auto scratch = scratch_for(*runs_.front());
  const Clock::Work work = [&](std::uint64_t count) { return advance(count, *scratch, listener); };
  const std::uint64_t stages = runs_.front()->cools() ? cooling_stages : 1;
  const double began = clock.seconds();

  clock.begin_stage();
  for (bool more = true; stage_ <= stages && more; ++stage_) {
    const double share = static_cast<double>(stage_) / static_cast<double>(stages);
    for (RepairRun* run : runs_) run->cool(share - 0.5 / cooling_stages);
    more = budget.timed() ? clock.work_until(began + (budget.seconds - began) * share, work)
                          : clock.work_for(budget.iterations * stage_ / stages - done_, work);
  }
  for (RepairRun* run : runs_) run->context().clock.set_share(0);
  for (RepairRun* run : runs_) listener.ended(*run);
}

void RepairLoop::share_time() {
  for (RepairRun* run : runs_)
    run->context().clock.set_share(1.0 / static_cast<double>(runs_.size()));
}

bool RepairLoop::advance(std::uint64_t iterations, LoopScratch& scratch, const Listener& listener) {
  while (runs_.size() > 1 && listener.claim_thread()) {
    RepairLoop other = *this;
    const auto half = std::ssize(runs_) / 2;
    other.runs_.resize(half);
    runs_.erase(runs_.begin(), runs_.begin() + half);
    for (RepairRun* run : other.runs_) run->context().clock.set_share(0);
    listener.hand_over(std::move(other));
    share_time();
  }

  const RepairRun& first = *runs_.front();
  const LoopForm form = first.lane_mode() ? first.context().machine.form : LoopForm::plain;
  for (const std::uint64_t end = done_ + iterations; done_ < end;) {
    const std::uint64_t count =
        std::min<std::uint64_t>(end - done_, chunks_of(race_.left(), runs_.size()));
    const Clock stopwatch;
    for (RepairRun* run : runs_) run->allow(count);
    if (form == LoopForm::lanes || (form == LoopForm::fastest && race_.lanes())) {
      RepairRun::iterate_in_lanes(runs_, scratch);
    } else {
      for (RepairRun* run : runs_) run->iterate(scratch.hole);
    }
    race_.record(count * runs_.size(), stopwatch.seconds());
    done_ += count;

    // The last ones are left to `run`, as a timed run has yet to note this slice on its tape.
    if (std::ranges::all_of(runs_, &RepairRun::ended)) return false;
    const auto leaves = [&](RepairRun* run) {
      if (!run->ended()) return false;
      run->context().clock.set_share(0);
      listener.ended(*run);
      return true;
    };
    if (std::erase_if(runs_, leaves) > 0) share_time();
  }
  return true;
}

}  // namespace e2lab
