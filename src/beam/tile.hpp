#pragma once

#include <functional>

#include "src/beam/children.hpp"
#include "src/beam/history.hpp"

namespace e2lab {

/// One cell of a stage, with the cut that all tiles use.
struct PlannedStep {
  Step step;
  Cut cut;
  std::size_t width;
};

/// What a tile has brought through the last cell of a stage, until that is stored.
struct Cargo {
  explicit Cargo(std::size_t record_bytes) : states(record_bytes) {}

  /// Moves the states, their paths and their keys to the places from `at` on.
  void unload(const Layer& next, Stretch& stretch, std::int32_t* next_keys, std::size_t at);

  Layer states;
  std::vector<std::int32_t> keys;  ///< with which they reached the last cut
  std::vector<std::uint32_t> parents;
  std::vector<Code> codes;
  std::vector<std::size_t> made;  ///< by cell: the states after it, unloaded ones included
};

/// Carries a few states through the cells of a stage, depth first, in the processor's cache.
class Tile {
 public:
  explicit Tile(const kernels::Kernels& kernels) : kernels_(kernels) {}

  /// Takes `count` states of `layer`, from `first` on. At no depth does it make more than the
  /// step's width, so that a cut that is far too low cannot run away.
  ///
  /// A rich tile can fill most of the next layer by itself. Whenever its cargo is large it calls
  /// `relieve`, which may unload that. If the answer is false, it stops and returns false too.
  bool carry(std::span<const PlannedStep> plan, const Layer& layer, std::size_t first,
             std::size_t count, Cargo& cargo, const std::function<bool()>& relieve);

 private:
  /// `owner` is the layer that holds `states`, if the tile may use that again.
  bool descend(std::size_t depth, const kernels::BeamLayer& states, std::size_t count,
               std::optional<Layer> owner);
  void trace_back();

  const kernels::Kernels& kernels_;
  std::span<const PlannedStep> plan_;
  std::size_t first_ = 0;
  Cargo* cargo_ = nullptr;
  const std::function<bool()>* relieve_ = nullptr;
  std::size_t full_depth_ = 0;      // the deepest that has its width, so that no more can pass it
  std::vector<Children> children_;  // by depth
  std::vector<std::size_t> begun_;  // by depth: the first child of the part that is being carried
  std::vector<Layer> spare_layers_;
};

}  // namespace e2lab
