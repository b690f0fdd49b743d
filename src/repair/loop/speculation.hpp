#pragma once

#include "src/repair/cell_words.hpp"
#include "src/repair/loop/proposals.hpp"
#include "src/repair/loop/repair_run.hpp"

namespace e2lab {

/// What the refill across lanes does for that operator, if it can stand in for it.
std::optional<kernels::RefillMode> lane_mode(const Choice& repair, Grid grid,
                                             const kernels::Kernels& kernels);

/// What the runs on one core share.
struct LoopScratch {
  Hole hole;
  std::optional<Proposals> proposals;
};

/// A run whose next iterations can be tried at once, in the lanes of a vector, on the guess that
/// none changes the board. The first that does is committed, and the later ones are thrown away.
class Speculation {
 public:
  Speculation(Context& context, Choices choices, const Opening& opening, std::size_t place);

  /// Does iterations one at a time, until the run pauses.
  void iterate_plainly(Hole& hole);
  /// Does the iterations of like runs until all pause, each in its share of the lanes.
  static void iterate_in_lanes(std::span<Speculation* const> runs, LoopScratch& scratch);

  RepairRun run;
  const std::size_t member;  ///< its place in its group
  /// What the refill across lanes does for this run, if it can serve it.
  const std::optional<kernels::RefillMode> mode;

 private:
  /// How many iterations it has lately done for each that changed the board.
  [[nodiscard]] double iterations_a_change() const;
  /// `share` is its even part of the lanes.
  void prepare_lanes(int share);
  /// A run's part in a refill.
  struct Turn {
    Speculation* run;
    int depth;  ///< the most iterations that it proposes
    int end;    ///< the number after its last proposal; the first follows the turn before
  };
  /// Proposes the next iterations of every run, and returns the size of the largest hole.
  template <class Destroyer>
  static int propose_all(std::span<Turn> turns, Proposals& proposals);
  template <bool Learns, class Accepter>
  static void settle_all(std::span<const Turn> turns, LoopScratch& scratch);

  /// How a run has judged a proposal.
  struct Verdict {
    int number;
    int kept;  ///< 1 or 0
    int open;  ///< not 0 if the iteration changes the board, or a restart is due after it
  };
  /// Accepts or rejects fills in order, at least one, up to the first that changes the board.
  template <bool Learns, class Accepter>
  Verdict judge(const Proposals& proposals, int first, int end);
  /// The same and `conclude`, for proposals of which the lanes may have left some out.
  template <bool Learns, class Accepter>
  void settle_with_gaps(LoopScratch& scratch, int first, int end);
  /// Does an iteration that the lanes left out. Returns whether the board changed.
  bool refill_alone(const kernels::LaneHole& proposal, Hole& hole);
  /// Ends an iteration that changes the board, or after which a restart is due.
  void conclude(const Proposals& proposals, const Verdict& verdict, const std::int16_t* slot_of);
  void follow_restarts();

  bool in_lanes_ = false;
  int depth_ = 1;       // the lanes that it takes while other runs wait
  int most_depth_ = 1;  // and the most that are worth filling
  /// The run's iterations and the board's changes, as they were a while ago.
  std::uint64_t earlier_iterations_ = 0;
  std::uint64_t earlier_changes_ = 0;
  std::uint64_t restarts_seen_ = 0;
  std::optional<CellWords> words_;
};

}  // namespace e2lab
