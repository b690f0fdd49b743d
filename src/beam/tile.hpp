#pragma once

#include "src/beam/children.hpp"
#include "src/beam/history.hpp"

namespace e2lab {

/// One cell of a stage, with the cut that all tiles use.
struct PlannedStep {
  Step step;
  Cut cut;
  std::size_t width;
};

/// Carries a few states through the cells of a stage, depth first, in the processor's cache.
class Tile {
 public:
  Tile(const kernels::Kernels& kernels, std::size_t record_bytes)
      : kernels_(kernels), reached_(record_bytes) {}

  /// Takes `count` states of `layer`, from `first` on. At no depth does it make more than the
  /// step's width, so that a cut that is far too low cannot run away.
  void carry(std::span<const PlannedStep> plan, const Layer& layer, std::size_t first,
             std::size_t count);

  /// The states after the last cell, and how many there were after each.
  [[nodiscard]] const Layer& reached() const { return reached_; }
  [[nodiscard]] const std::vector<std::size_t>& made() const { return made_; }
  /// The keys with which they reached the last cut.
  [[nodiscard]] const std::vector<std::int32_t>& keys() const { return keys_; }
  /// Copies their paths into `stretch`, from its state `at` on.
  void copy_origins(Stretch& stretch, std::size_t at) const;

 private:
  /// `owner` is the layer that holds `states`, if the tile may use that again.
  void descend(std::size_t depth, const kernels::BeamLayer& states, std::size_t count,
               std::optional<Layer> owner);
  void trace_back();

  const kernels::Kernels& kernels_;
  std::span<const PlannedStep> plan_;
  std::size_t first_ = 0;
  std::vector<Children> children_;  // by depth
  std::vector<std::size_t> begun_;  // by depth: the first child of the part that is being carried
  std::vector<std::size_t> made_;
  std::vector<Layer> spare_layers_;
  Layer reached_;
  std::vector<std::int32_t> keys_;
  std::vector<std::uint32_t> parents_;
  std::vector<Code> codes_;
};

}  // namespace e2lab
