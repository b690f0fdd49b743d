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
  using Propose = int (Speculation::*)(Proposals& proposals, int first, int room, int& longest);
  /// `room` is the number of proposals that are refilled together.
  template <bool Learns, class Accepter>
  static void iterate_in_lanes_as(std::span<Speculation* const> runs, LoopScratch& scratch,
                                  Propose propose, int room);
  /// Proposes at most `room` iterations from number `first` on, and returns the number after them.
  /// It raises `longest` to their largest hole.
  template <class Destroyer>
  int propose(Proposals& proposals, int first, int room, int& longest);
  /// Accepts or rejects their fills in order, up to the first that changes the board.
  template <bool Learns, class Accepter>
  void settle(LoopScratch& scratch, int first, int end);
  /// Does an iteration that the lanes left out. Returns whether the board changed.
  bool refill_alone(const kernels::LaneHole& proposal, Hole& hole);
  /// Ends an iteration that changes the board, or after which a restart is due.
  void conclude(Proposals& proposals, int number, bool kept);
  void follow_restarts();

  std::unique_ptr<CellWords> words_;
  bool in_lanes_ = false;
  int depth_ = 1;       // the lanes that it takes while other runs wait
  int most_depth_ = 1;  // and the most that are worth filling
  /// The run's iterations and the board's changes, as they were a while ago.
  std::uint64_t earlier_iterations_ = 0;
  std::uint64_t earlier_changes_ = 0;
  std::uint64_t restarts_seen_ = 0;
};

}  // namespace e2lab
