#pragma once

#include "src/beam/convoy.hpp"
#include "src/beam/layer_step.hpp"

namespace e2lab {

/// Takes a wide layer through several cells, and stores only the last layer.
///
/// A pilot goes first: a small sample of the layer, taken through those cells as a beam of its own.
/// It finds each cell's cut. The layer then follows in sub-beams, which share nothing but the cuts.
class Stretch {
 public:
  Stretch(const kernels::Kernels& kernels, std::size_t record_bytes)
      : kernels_(kernels),
        pilot_step_(kernels, record_bytes),
        pilot_(record_bytes),
        pilot_next_(record_bytes) {}

  /// A smaller pilot would not be typical of its layer.
  static constexpr std::size_t least_pilot = 1024;

  /// The most states that a stretch stores, if its last width is this.
  static std::size_t room_for(std::size_t width) {
    return width + width / 8 + std::min<std::size_t>(width / 2, 32768);
  }

  /// Finds the cuts that leave about `widths` states after each of the cells from `depth` on.
  void plan(BeamSteps& steps, int depth, const Layer& layer, std::span<const std::size_t> widths);
  /// Fills `next`, and returns where its states came from; or nothing, once `stop` comes. In a
  /// rare case no state reaches the cuts.
  std::optional<Origins> run(const Layer& layer, Layer& next, const Stop& stop);

 private:
  /// Returns false once `stop` comes.
  bool run_waves(StretchWork& work, const Stop& stop);
  /// Stores what one sub-beam reaches, and makes room as often as it needs.
  void run_alone(StretchWork& work, std::size_t number);
  /// Drops the weakest of the stored states, and takes none as weak from now on.
  void make_room(StretchWork& work);
  /// Moves the cuts after a wave that had this share of the layer, and made these states.
  void correct_cuts(double share, std::span<const std::size_t> made);

  const kernels::Kernels& kernels_;
  LayerStep pilot_step_;
  Layer pilot_;
  Layer pilot_next_;
  std::vector<PlannedStep> plan_;
  /// By cell: the rise of its cut that leaves 1 / e of the states.
  std::vector<double> scales_;
  std::size_t expected_ = 0;  // the states that the pilot promises after the last cell
  Spares<SubBeam> spare_sub_beams_;
  Spares<SubBeamOutput> spare_outputs_;
};

}  // namespace e2lab
