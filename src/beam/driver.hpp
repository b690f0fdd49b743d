#pragma once

#include "src/beam/guided_beam.hpp"
#include "src/beam/pace.hpp"
#include "src/beam/schedule.hpp"
#include "src/search/context.hpp"

namespace e2lab {

/// Refuses a fixed breadth that the machine's memory cannot hold.
void require_room(const Context& context, const GuidedBeam& beam, Breadth asked);

/// Takes a beam through its cells at the breadth that was asked for, or with width 0 at the one
/// that the run's time allows.
class BeamDriver {
 public:
  /// `steps_after` is the work that follows the last cell.
  BeamDriver(Context& context, GuidedBeam& beam, Breadth asked, double steps_after);

  void fill_until(int cells_left);
  /// Goes on from the machine's checkpoint, if it has one, and saves to it from now on.
  void use_checkpoint();

  /// A breadth for each cell, with which a paced beam would repeat this one.
  [[nodiscard]] const Tape& tape() const { return tape_; }
  /// Whether the beam never filled up.
  [[nodiscard]] bool exhaustive() const { return exhaustive_; }

 private:
  [[nodiscard]] bool paced() const { return asked_.width == 0; }
  [[nodiscard]] Breadth choose() const;
  void advance(Breadth breadth, int cells);
  void transfer(const Transfer& move);

  Context& context_;
  GuidedBeam& beam_;
  Breadth asked_;
  double steps_after_;
  Pace pace_;
  Checkpoint* checkpoint_ = nullptr;
  Tape tape_;
  bool exhaustive_ = true;
};

}  // namespace e2lab
