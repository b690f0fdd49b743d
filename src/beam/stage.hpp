#pragma once

#include <functional>

#include "src/beam/layer_step.hpp"
#include "src/beam/sub_beam.hpp"
#include "src/util/spares.hpp"
#include "src/util/stop.hpp"

namespace e2lab {

/// Takes a wide layer through several cells, and stores only the last layer.
///
/// A pilot goes first: a small sample of the layer, taken through those cells as a beam of its own.
/// It finds each cell's cut. The layer then follows in sub-beams, which share nothing but the cuts.
class Stage {
 public:
  Stage(const kernels::Kernels& kernels, std::size_t record_bytes)
      : kernels_(kernels),
        pilot_step_(kernels, record_bytes),
        pilot_(record_bytes),
        pilot_next_(record_bytes) {}

  /// A smaller pilot would not be typical of its layer.
  static constexpr std::size_t least_pilot = 1024;

  /// The most states that a stage stores, if its last width is this.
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
  bool run_waves(const Layer& layer, Layer& next, Origins& origins, const Stop& stop);
  /// Stores what those sub-beams reach, until one finds no room. Returns how many it stored.
  std::size_t run_in_parallel(const Layer& layer, std::span<const std::size_t> numbers, Layer& next,
                              Origins& origins, const Stop& stop);
  /// Stores what one sub-beam reaches, and makes room as often as it needs.
  void run_alone(const Layer& layer, std::size_t number, Layer& next, Origins& origins);
  bool run_sub_beam(const Layer& layer, std::size_t number, SubBeamOutput& output,
                    const std::function<bool()>& flush);
  /// Drops the weakest of the stored states, and takes none as weak from now on.
  void make_room(Layer& next, Origins& origins);
  /// Moves the cuts after a wave that had this share of the layer.
  void correct_cuts(double share);

  const kernels::Kernels& kernels_;
  LayerStep pilot_step_;
  Layer pilot_;
  Layer pilot_next_;
  std::vector<PlannedStep> plan_;
  /// By cell: the rise of its cut that leaves 1 / e of the states.
  std::vector<double> scales_;
  std::size_t expected_ = 0;  // the states that the pilot promises after the last cell
  std::size_t sub_beams_ = 0;
  std::vector<std::size_t> made_;     // by cell: the states of the present wave
  Buffer<std::int32_t> stored_keys_;  // as they were held against the last cut
  Spares<SubBeam> spare_sub_beams_;
  Spares<SubBeamOutput> spare_outputs_;
};

}  // namespace e2lab
