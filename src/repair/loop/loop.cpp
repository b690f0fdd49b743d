#include "src/repair/loop/loop.hpp"

#include "src/repair/accept/operators.hpp"
#include "src/repair/destroy/operators.hpp"
#include "src/repair/refill/operators.hpp"
#include "src/repair/restart/operators.hpp"

namespace e2lab {
namespace {

/// An annealing run holds each of this many temperatures for an equal share of its budget.
constexpr std::uint64_t cooling_stages = 256;

class Loop {
 public:
  Loop(Context& context, const LoopChoices& choices, const Opening& opening)
      : context_(context),
        board_(context, opening.board,
               opening.frozen.empty() ? context.puzzle.pinned_board() : opening.frozen),
        destroy_(make_operator<Destroy>(choices.destroy, board_)),
        repair_(make_operator<Repair>(choices.repair, board_)),
        accept_(make_operator<Accept>(choices.accept, board_.score())),
        restart_(make_operator<Restart>(choices.restart, board_)),
        patience_(std::visit([](const auto& op) { return op.patience; }, restart_)),
        stall_limit_(context.budget.stall > 0 ? context.budget.stall : UINT64_MAX),
        target_(context.puzzle.grid.max_score()) {
    if (context.budget.target > 0) target_ = std::min(target_, context.budget.target);
    note_best();
  }

  LoopResult run() {
    Clock& clock = context_.clock;
    const Budget& budget = context_.budget;
    auto* const anneal = std::get_if<AnnealAccept>(&accept_);
    const std::uint64_t stages = anneal != nullptr ? cooling_stages : 1;
    const double began = clock.seconds();
    const Clock::Work work = [this](std::uint64_t count) { return iterate(count); };
    clock.begin_stage();
    bool more = true;
    for (std::uint64_t stage = 1; stage <= stages && more; ++stage) {
      const double share = static_cast<double>(stage) / static_cast<double>(stages);
      if (anneal != nullptr) anneal->cool(share - 0.5 / cooling_stages);
      more = budget.timed()
                 ? clock.work_until(began + (budget.seconds - began) * share, work)
                 : clock.work_for(budget.iterations * stage / stages - result_.iterations, work);
    }
    return std::move(result_);
  }

 private:
  /// Returns false once the run has reached its target or has stalled.
  bool iterate(std::uint64_t count) {
    Hole& hole = *hole_;
    for (; count > 0; --count) {
      if (best_ >= target_ || result_.iterations - best_at_ >= stall_limit_) return false;
      ++result_.iterations;
      std::visit([&](auto& op) { op.choose(board_, destroy_random_, hole); }, destroy_);
      const int gain =
          std::visit([&](auto& op) { return op.refill(board_, repair_random_, hole); }, repair_);
      result_.lifted += hole.size;

      Outcome outcome = Outcome::rejected;
      if (std::visit([&](auto& op) { return op.accepts(board_.score(), gain, accept_random_); },
                     accept_)) {
        board_.commit(hole, gain);
        ++result_.accepted;
        outcome = gain > 0 ? Outcome::improved : Outcome::accepted;
      } else {
        board_.restore(hole);
      }

      if (board_.score() > best_) {
        outcome = Outcome::new_best;
        note_best();
      } else if (result_.iterations - patient_since_ >= patience_) {
        std::visit([&](auto& op) { op.restart(board_, result_.board, restart_random_); }, restart_);
        ++result_.restarts;
        patient_since_ = result_.iterations;
        if (board_.score() > best_) note_best();
      }
      if (auto* adaptive = std::get_if<AdaptiveDestroy>(&destroy_)) adaptive->learn(outcome);
    }
    return true;
  }

  void note_best() {
    best_ = board_.score();
    best_at_ = patient_since_ = result_.iterations;
    board_.copy_to(result_.board);
    result_.events.push_back({result_.iterations, context_.clock.seconds(), best_});
    if (context_.on_best) context_.on_best(result_.events.back(), result_.board);
  }

  Context& context_;
  WorkBoard board_;
  std::unique_ptr<Hole> hole_ = std::make_unique<Hole>();
  Destroy destroy_;
  Repair repair_;
  Accept accept_;
  Restart restart_;
  Random destroy_random_ = context_.stream(Axis::destroy);
  Random repair_random_ = context_.stream(Axis::repair);
  Random accept_random_ = context_.stream(Axis::accept);
  Random restart_random_ = context_.stream(Axis::restart);
  std::uint64_t patience_;
  std::uint64_t stall_limit_;
  int target_;
  int best_ = 0;
  std::uint64_t best_at_ = 0;
  std::uint64_t patient_since_ = 0;
  LoopResult result_;
};

}  // namespace

LoopResult run_repair_loop(Context& context, const LoopChoices& choices, const Opening& opening) {
  return Loop(context, choices, opening).run();
}

}  // namespace e2lab
