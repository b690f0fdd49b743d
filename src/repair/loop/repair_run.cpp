#include "src/repair/loop/repair_run.hpp"

namespace e2lab {
namespace {

std::uint64_t later_by(std::uint64_t iteration, std::uint64_t count) {
  return iteration + std::min(count, UINT64_MAX - iteration);
}

}  // namespace

void RepairRun::iterate(Hole& hole) {
  while (!paused()) {
    // 1. Destroy: choose the cells to lift.
    Random random = destroy_random_.for_iteration(result_.iterations);
    const Urn urn = std::visit([&](auto& op) { return op.urn(board_, random); }, destroy_);
    refill(urn, random.bits(), hole);
  }
}

void RepairRun::refill(const Urn& urn, std::uint64_t noise, Hole& hole) {
  board_.draw(urn, noise, hole);
  result_.lifted += hole.size;

  // 2. Repair: put their pieces back.
  Random random = repair_random_.for_iteration(result_.iterations);
  const int gain = std::visit([&](auto& op) { return op.refill(board_, random, hole); }, repair_);

  // 3. Accept: keep the new fill, or restore the old one.
  random = accept_random_.for_iteration(result_.iterations++);
  const Scores scores{board_.score(), best_};
  if (!std::visit([&](auto& op) { return op.accepts(scores, gain, random); }, accept_)) {
    board_.restore(hole);
    return conclude(urn, Outcome::rejected);
  }
  board_.commit(hole, gain);
  ++result_.accepted;
  conclude(urn, gain > 0 ? Outcome::improved : Outcome::accepted);
}

void RepairRun::conclude(const Urn& urn, Outcome outcome) {
  // 4. Track the best board, and restart after a stall.
  if (board_.score() > best_) {
    outcome = Outcome::new_best;
    note_best();
  } else if (result_.iterations == restart_at_) {
    Random random = restart_random_.for_iteration(result_.iterations);
    std::visit([&](auto& op) { op.restart(board_, result_.board, random); }, restart_);
    ++result_.restarts;
    restart_at_ = later_by(restart_at_, patience_);
    if (board_.score() > best_) note_best();
  }
  // 5. Tell an adaptive destroy operator how its choice did.
  if (auto* adaptive = std::get_if<AdaptiveDestroy>(&destroy_)) adaptive->learn(urn, outcome);
}

void RepairRun::note_best() {
  best_ = board_.score();
  best_at_ = result_.iterations;
  restart_at_ = later_by(best_at_, patience_);
  plan_pause();
  if (moment_.stalled > 0) set_moment({moment_.step, 0});
  board_.copy_to(result_.board);
  result_.events.push_back({result_.iterations, context_.clock.wall_seconds(), best_});
}

RepairRun::RepairRun(Context& context, Choices choices, const Opening& opening)
    : context_(context),
      board_(context, opening.board,
             opening.frozen.empty() ? context.puzzle.pinned_board() : opening.frozen),
      destroy_(make_operator<Destroy>(choices[index_of(Axis::destroy)], board_)),
      repair_(make_operator<Repair>(choices[index_of(Axis::repair)], board_)),
      accept_(make_operator<Accept>(choices[index_of(Axis::accept)], board_.score())),
      restart_(make_operator<Restart>(choices[index_of(Axis::restart)], board_)),
      patience_(std::visit([](const auto& op) { return op.patience; }, restart_)),
      stall_limit_(context.budget.stall > 0 ? context.budget.stall : UINT64_MAX),
      steps_(std::ranges::any_of(choices, &Choice::follows_progress) ? progress_steps : 1),
      target_(context.puzzle.grid.max_score()) {
  if (const int target = context.budget.target_on(context.puzzle.grid); target > 0)
    target_ = std::min(target_, target);
  note_best();
}

void RepairRun::allow(std::uint64_t iterations) {
  allowed_until_ = result_.iterations + iterations;
  plan_pause();
}

void RepairRun::set_moment(Moment moment) {
  moment_ = moment;
  tell_moment(destroy_, moment);
  tell_moment(accept_, moment);
}

void RepairRun::plan_pause() {
  pause_at_ = best_ >= target_ ? result_.iterations
                               : std::min(allowed_until_, later_by(best_at_, stall_limit_));
}

}  // namespace e2lab
