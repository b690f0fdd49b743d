#pragma once

#include <memory>
#include <optional>

#include "src/repair/accept/operators.hpp"
#include "src/repair/cell_words.hpp"
#include "src/repair/destroy/operators.hpp"
#include "src/repair/refill/operators.hpp"
#include "src/repair/restart/operators.hpp"

namespace e2lab {

struct LoopChoices {
  Choice destroy;
  Choice repair;
  Choice accept;
  Choice restart;
};

/// What the refill across lanes does for that operator, if it can stand in for it.
std::optional<kernels::RefillMode> lane_mode(const Choice& repair, Grid grid,
                                             const kernels::Kernels& kernels);

/// What the runs on one core share.
struct LoopScratch {
  kernels::HoleBatch batch;
  Hole hole;
  std::array<std::uint8_t, kernels::block> word_place;  ///< by lane
  /// By lane: the destroy stream, just after that lane's hole was drawn.
  std::array<Random, kernels::block> drawn_until;
};

/// One run's repair loop. Its iterations are done one at a time, or some at once in the lanes of a
/// batch, with the same results.
class RepairRun {
 public:
  RepairRun(Context& context, const LoopChoices& choices, const Opening& opening,
            std::size_t place);

  /// Its place in its group.
  const std::size_t number;

  /// Allows that many more iterations.
  void allow(std::uint64_t iterations);
  /// Whether it has done those, or has ended.
  [[nodiscard]] bool paused() const { return result_.iterations == pause_at_; }
  /// Whether it has reached its target, or has stalled.
  [[nodiscard]] bool ended() const {
    return best_ >= target_ || result_.iterations - best_at_ >= stall_limit_;
  }

  [[nodiscard]] bool cools() const;
  /// `progress` runs from 0 to 1.
  void cool(double progress);

  /// Does iterations one at a time, until it pauses.
  void iterate(Hole& hole);

  /// What the refill across lanes does for this run, if it can serve it.
  [[nodiscard]] std::optional<kernels::RefillMode> lane_mode() const { return lane_mode_; }
  /// Does the iterations of like runs until all pause. Each run's next holes go into its share of
  /// the lanes, all against its present board. The first fill that changes the board is committed,
  /// and voids the run's later lanes.
  static void iterate_in_lanes(std::span<RepairRun* const> runs, LoopScratch& scratch);

  [[nodiscard]] Context& context() const { return context_; }
  LoopResult take_result() { return std::move(result_); }

 private:
  /// How many iterations it has lately done for each that changed the board.
  [[nodiscard]] double iterations_a_change() const;
  /// How many of these runs are best in the lanes at a time.
  static int most_at_once(std::span<RepairRun* const> runs);
  /// `share` is its usual number of lanes.
  void prepare_lanes(int share);
  /// Fills at most `room` lanes, and returns the lane after them.
  template <class Operator>
  int propose(LoopScratch& scratch, int first, int room);
  template <class Operator>
  void settle(LoopScratch& scratch, int first, int end);
  void commit(LoopScratch& scratch, int lane, int end, int gain);

  /// Keeps a lane's hole to be the next one.
  void keep_drawn(const LoopScratch& scratch, int lane, int size);
  LaneLifting lift_drawn(LaneLifting lifting);
  void iterate_drawn(Hole& hole);
  /// The rest of an iteration, once its hole is drawn.
  void refill(Hole& hole);
  /// Ends an iteration whose fill has been kept or dropped.
  void conclude(Outcome outcome);
  void note_best();
  void plan_pause();

  Context& context_;
  WorkBoard board_;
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
  std::uint64_t allowed_until_ = 0;
  std::uint64_t pause_at_ = 0;
  std::uint64_t restart_at_ = 0;
  LoopResult result_;

  std::optional<kernels::RefillMode> lane_mode_;
  std::unique_ptr<CellWords> words_;
  bool in_lanes_ = false;
  Foresight foresight_;
  int largest_lane_hole_ = 0;
  int depth_ = 1;  // the most lanes that are worth filling
  std::uint64_t changes_ = 0;
  std::uint64_t changes_since_ = 0;
  /// Holes that were drawn ahead: the slots and then the size of each, the next one last.
  std::vector<std::int16_t> drawn_;
};

}  // namespace e2lab
