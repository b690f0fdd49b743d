#include "src/repair/loop/repair_run.hpp"

#include <algorithm>
#include <cmath>

namespace e2lab {
namespace {

/// All lanes wait for the largest hole. An operator with no foresight mixes small holes and large
/// ones, and the large ones are better refilled alone.
constexpr int largest_mixed_hole = 16;

template <class Operator>
constexpr Foresight foresight_of() {
  if constexpr (requires { Operator::foresight; }) return Operator::foresight;
  return Foresight::none;
}

template <class Operator>
void find_lane_mode(const Choice& repair, std::optional<kernels::RefillMode>& mode) {
  if constexpr (requires { Operator::lane_mode; }) {
    if (repair.info == &Operator::info()) mode = Operator::lane_mode;
  }
}

std::uint64_t later_by(std::uint64_t iteration, std::uint64_t count) {
  return iteration + std::min(count, UINT64_MAX - iteration);
}

}  // namespace

std::optional<kernels::RefillMode> lane_mode(const Choice& repair, Grid grid,
                                             const kernels::Kernels& kernels) {
  std::optional<kernels::RefillMode> mode;
  if (kernels.lanes == 0 || grid.cells() > kernels::most_lane_cells) return mode;
  [&]<class... Operators>(std::variant<Operators...>*) {
    (find_lane_mode<Operators>(repair, mode), ...);
  }(static_cast<Repair*>(nullptr));
  return mode;
}

RepairRun::RepairRun(Context& context, const LoopChoices& choices, const Opening& opening,
                     std::size_t place)
    : number(place),
      context_(context),
      board_(context, opening.board,
             opening.frozen.empty() ? context.puzzle.pinned_board() : opening.frozen),
      destroy_(make_operator<Destroy>(choices.destroy, board_)),
      repair_(make_operator<Repair>(choices.repair, board_)),
      accept_(make_operator<Accept>(choices.accept, board_.score())),
      restart_(make_operator<Restart>(choices.restart, board_)),
      patience_(std::visit([](const auto& op) { return op.patience; }, restart_)),
      stall_limit_(context.budget.stall > 0 ? context.budget.stall : UINT64_MAX),
      target_(context.puzzle.grid.max_score()),
      foresight_(std::visit([]<class Op>(const Op&) { return foresight_of<Op>(); }, destroy_)) {
  if (const int target = context.budget.target_on(context.puzzle.grid); target > 0)
    target_ = std::min(target_, target);
  lane_mode_ = e2lab::lane_mode(choices.repair, context.puzzle.grid, context.kernels);
  largest_lane_hole_ = lane_mode_ == kernels::RefillMode::jitter ? kernels::most_lane_jitter_hole
                                                                 : kernels::most_lane_hole;
  if (foresight_ == Foresight::none)
    largest_lane_hole_ = std::min(largest_lane_hole_, largest_mixed_hole);
  note_best();
}

void RepairRun::allow(std::uint64_t iterations) {
  allowed_until_ = result_.iterations + iterations;
  plan_pause();
}

void RepairRun::plan_pause() {
  pause_at_ = best_ >= target_ ? result_.iterations
                               : std::min(allowed_until_, later_by(best_at_, stall_limit_));
}

bool RepairRun::cools() const {
  return std::visit(
      []<class Op>(const Op&) {
        return requires(Op op) { op.cool(0.0); };
      },
      accept_);
}

void RepairRun::cool(double progress) {
  std::visit(
      [&](auto& op) {
        if constexpr (requires { op.cool(progress); }) op.cool(progress);
      },
      accept_);
}

void RepairRun::note_best() {
  best_ = board_.score();
  best_at_ = result_.iterations;
  restart_at_ = later_by(best_at_, patience_);
  plan_pause();
  board_.copy_to(result_.board);
  result_.events.push_back({result_.iterations, context_.clock.seconds(), best_});
  if (context_.on_best) context_.on_best(result_.events.back(), result_.board);
}

inline void RepairRun::conclude(Outcome outcome) {
  if (board_.score() > best_) {
    outcome = Outcome::new_best;
    note_best();
  } else if (result_.iterations == restart_at_) {
    std::visit([&](auto& op) { op.restart(board_, result_.board, restart_random_); }, restart_);
    ++result_.restarts;
    restart_at_ = later_by(restart_at_, patience_);
    if (in_lanes_) words_->refresh();
    if (board_.score() > best_) note_best();
  }
  if (foresight_ != Foresight::none) return;
  std::visit(
      [&](auto& op) {
        if constexpr (requires { op.learn(outcome); }) op.learn(outcome);
      },
      destroy_);
}

[[gnu::always_inline]] inline void RepairRun::refill(Hole& hole) {
  const int gain =
      std::visit([&](auto& op) { return op.refill(board_, repair_random_, hole); }, repair_);
  ++result_.iterations;
  result_.lifted += hole.size;
  if (!std::visit([&](auto& op) { return op.accepts(board_.score(), gain, accept_random_); },
                  accept_)) {
    board_.restore(hole);
    return conclude(Outcome::rejected);
  }
  board_.commit(hole, gain);
  if (in_lanes_) words_->refresh(hole);
  ++result_.accepted;
  conclude(gain > 0 ? Outcome::improved : Outcome::accepted);
}

void RepairRun::iterate_drawn(Hole& hole) {
  hole.size = drawn_.back();
  const auto first = drawn_.end() - 1 - hole.size;
  std::copy_n(first, hole.size, hole.slot);
  drawn_.erase(first, drawn_.end());
  refill(hole);
}

void RepairRun::iterate(Hole& hole) {
  in_lanes_ = false;
  while (!paused() && !drawn_.empty()) iterate_drawn(hole);
  while (!paused()) {
    std::visit([&](auto& op) { choose_hole(op, board_, destroy_random_, hole); }, destroy_);
    refill(hole);
  }
}

double RepairRun::iterations_a_change() const {
  return static_cast<double>(result_.iterations - changes_since_ + 8) /
         static_cast<double>(changes_ + 1);
}

// A run with several lanes wastes those after a change; but fewer boards at a time stay in the
// cache.
int RepairRun::most_at_once(std::span<RepairRun* const> runs) {
  const RepairRun& any = *runs.front();
  const int lanes = any.context_.kernels.lanes;
  if (any.foresight_ == Foresight::none) return lanes;
  double changes = 0;
  for (const RepairRun* run : runs) changes += 1 / run->iterations_a_change();
  const double share = 0.7 * std::sqrt(static_cast<double>(runs.size()) / changes);
  return std::max(4, lanes / static_cast<int>(std::bit_floor(static_cast<unsigned>(share) | 1U)));
}

void RepairRun::prepare_lanes(int share) {
  if (!words_) words_ = std::make_unique<CellWords>(board_);
  if (!std::exchange(in_lanes_, true)) words_->refresh();
  // The lanes after a change are wasted, and each costs its draw. With a change every n iterations,
  // that waste balances the cost of the batch at a depth of about the root of n times the share.
  constexpr std::uint64_t remembered = 4096;
  const std::uint64_t iterations = result_.iterations - changes_since_;
  const double unchanged = iterations_a_change();
  depth_ =
      foresight_ == Foresight::none
          ? 1
          : static_cast<int>(std::min<double>(std::sqrt(share * unchanged) + 0.5, kernels::block));
  if (iterations > remembered) {
    changes_ /= 2;
    changes_since_ += iterations / 2;
  }
}

void RepairRun::keep_drawn(const LoopScratch& scratch, int lane, int size) {
  drawn_.resize(drawn_.size() + size + 1);
  std::int16_t* slots = &drawn_.back() - size;
  for (int i = 0; i < size; ++i)
    slots[i] = words_->slot_of(scratch.batch.words[i][scratch.word_place[lane]]);
  slots[size] = static_cast<std::int16_t>(size);
}

LaneLifting RepairRun::lift_drawn(LaneLifting lifting) {
  const auto first = drawn_.end() - 1 - drawn_.back();
  for (auto slot = first; slot < drawn_.end() - 1; ++slot) lifting.add(*slot);
  drawn_.erase(first, drawn_.end());
  return lifting;
}

template <class Operator>
int RepairRun::propose(LoopScratch& scratch, int first, int room) {
  kernels::HoleBatch& batch = scratch.batch;
  Operator& destroy = *std::get_if<Operator>(&destroy_);
  const int end =
      first + static_cast<int>(std::min<std::uint64_t>(
                  std::min(room, depth_), std::min(pause_at_, restart_at_) - result_.iterations));
  for (int lane = first; lane < end; ++lane) {
    const LaneLifting empty{words_->data(), &batch.words[0][scratch.word_place[lane]]};
    const LaneLifting lifted =
        drawn_.empty() ? destroy.choose(board_, destroy_random_, empty) : lift_drawn(empty);
    const auto size =
        static_cast<int>(static_cast<std::size_t>(lifted.end - empty.end) / kernels::block);
    if (size > largest_lane_hole_) [[unlikely]] {
      keep_drawn(scratch, lane, size);
      if (lane == first) iterate_drawn(scratch.hole);
      return lane;
    }
    scratch.drawn_until[lane] = destroy_random_;
    batch.size[lane] = static_cast<std::uint8_t>(size);
  }
  return end;
}

void RepairRun::commit(LoopScratch& scratch, int lane, int end, int gain) {
  ++changes_;
  if (foresight_ == Foresight::always) {
    while (--end > lane) keep_drawn(scratch, end, scratch.batch.size[end]);
  } else {
    destroy_random_ = scratch.drawn_until[lane];
    drawn_.clear();
  }
  words_->commit(scratch.batch, lane, gain);
}

template <class Operator>
void RepairRun::settle(LoopScratch& scratch, int first, int end) {
  const kernels::HoleBatch& batch = scratch.batch;
  Operator& accept = *std::get_if<Operator>(&accept_);
  const int score = board_.score();
  int lane = first;
  int gain = 0;
  int kept = 0;
  int changed = 0;
  for (; lane < end && changed == 0; ++lane) {
    gain = batch.made[lane] - batch.lost[lane];
    kept = accept.accepts(score, gain, accept_random_) ? 1 : 0;
    changed = -kept & batch.moved[lane];
    result_.accepted += kept;
    result_.lifted += batch.size[lane];
  }
  result_.iterations += lane - first;
  // Only jitter draws from this stream, and it draws once for each iteration.
  if (batch.mode == kernels::RefillMode::jitter) repair_random_.skip(lane - first);
  if (changed != 0) commit(scratch, lane - 1, end, gain);
  if (changed != 0 || result_.iterations == restart_at_ || foresight_ == Foresight::none)
    conclude(kept == 0 ? Outcome::rejected : (gain > 0 ? Outcome::improved : Outcome::accepted));
}

void RepairRun::iterate_in_lanes(std::span<RepairRun* const> runs, LoopScratch& scratch) {
  const RepairRun& any = *runs.front();
  const kernels::Kernels& kernels = any.context_.kernels;
  kernels::HoleBatch& batch = scratch.batch;
  std::array<RepairRun*, kernels::block> busy;
  std::array<int, kernels::block + 1> first{};  // lane, for each of those
  const int most = std::min(most_at_once(runs), static_cast<int>(runs.size()));
  int count = 0;
  for (auto waiting = runs.begin();;) {
    for (; count < most && waiting != runs.end(); ++waiting) {
      (*waiting)->prepare_lanes(kernels.lanes / most);
      if (!(*waiting)->paused()) busy[count++] = *waiting;
    }
    if (count == 0) return;
    // A run that has done its iterations leaves its lanes to the others.
    const int share = kernels.lanes / count;
    const int with_more = kernels.lanes % count;
    std::visit(
        [&]<class Op>(const Op&) {
          for (int i = 0; i < count; ++i)
            first[i + 1] = busy[i]->propose<Op>(scratch, first[i], share + (i < with_more ? 1 : 0));
        },
        any.destroy_);
    std::fill(batch.size + first[count], std::end(batch.size), 0);
    std::uint8_t longest = 1;
    for (const std::uint8_t size : batch.size) longest = std::max(longest, size);
    batch.longest = longest;
    for (int i = 0; i < count && batch.mode == kernels::RefillMode::jitter; ++i) {
      Random ahead = busy[i]->repair_random_;
      for (int lane = first[i]; lane < first[i + 1]; ++lane)
        batch.noise[scratch.word_place[lane]] = ahead.bits();
    }

    kernels.refill_lanes(batch);

    int still_busy = 0;
    std::visit(
        [&]<class Op>(const Op&) {
          for (int i = 0; i < count; ++i) {
            RepairRun* run = busy[still_busy] = busy[i];
            if (first[i + 1] > first[i]) run->settle<Op>(scratch, first[i], first[i + 1]);
            still_busy += run->paused() ? 0 : 1;
          }
        },
        any.accept_);
    count = still_busy;
  }
}

}  // namespace e2lab
