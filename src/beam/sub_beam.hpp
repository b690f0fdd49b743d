#pragma once

#include <functional>

#include "src/beam/children.hpp"
#include "src/beam/history.hpp"

namespace e2lab {

/// One cell of a stretch, with the cut that all sub-beams use.
struct PlannedStep {
  Step step;
  Cut cut;
  std::size_t width;
};

/// What a sub-beam leaves after the last cell of a stretch, until it is stored in the next layer.
struct SubBeamOutput {
  explicit SubBeamOutput(std::size_t record_bytes) : states(record_bytes) {}

  /// Moves the states, their paths and their keys to the places from `at` on.
  void store_in(const Layer& next, Origins& origins, std::int32_t* next_keys, std::size_t at);

  [[nodiscard]] std::size_t size() const { return keys.size(); }

  /// Where its states will be stored, if that is known. They are then made there, and not copied.
  struct Home {
    const Layer* layer;
    std::size_t at;
    std::size_t end;
  };
  std::optional<Home> home;
  Layer states;                    ///< if it has no home
  std::vector<std::int32_t> keys;  ///< with which they reached the last cut
  std::vector<std::uint32_t> parents;
  std::vector<Code> codes;
  std::vector<std::size_t> made;  ///< by cell: the states after it, stored ones included
};

/// Takes a small part of a layer through the cells of a stretch, depth first, in the processor's
/// cache.
class SubBeam {
 public:
  explicit SubBeam(const kernels::Kernels& kernels) : kernels_(kernels) {}

  /// Takes `count` states of `layer`, from `first` on. At no depth does it make more than the
  /// step's width, so that a cut that is far too low cannot run away.
  ///
  /// One with many good descendants can fill most of the next layer by itself. So whenever its
  /// output is large, or too large for its home, it calls `flush`, which may store that. If
  /// `flush` returns false, so does this.
  bool run(std::span<const PlannedStep> plan, const Layer& layer, std::size_t first,
           std::size_t count, SubBeamOutput& output, const std::function<bool()>& flush);

 private:
  /// `owner` is the layer that holds `states`, if the sub-beam may use that again.
  bool descend(std::size_t depth, const kernels::BeamLayer& states, std::size_t count,
               std::optional<Layer> owner);
  void trace_back();

  const kernels::Kernels& kernels_;
  std::span<const PlannedStep> plan_;
  std::size_t first_ = 0;
  SubBeamOutput* output_ = nullptr;
  const std::function<bool()>* flush_ = nullptr;
  std::size_t full_depth_ = 0;      // the deepest that has its width, so that no more can pass it
  std::vector<Children> children_;  // by depth
  std::vector<std::size_t> begun_;  // by depth: the first child of the part that is under way
  std::vector<Layer> spare_layers_;
};

}  // namespace e2lab
