#pragma once

#include <vector>

#include "kernels/kernels.hpp"
#include "src/beam/history.hpp"
#include "src/beam/steps.hpp"
#include "src/util/buffer.hpp"

namespace e2lab {

/// A beam that fills cells in a given order under the legal rules, ranked by breaks and by the
/// colour estimate. Layers are expanded in fixed chunks and keep their parents' order, so neither
/// threads nor the instruction set can change a result.
class GuidedBeam {
 public:
  GuidedBeam(const Puzzle& puzzle, Board start, std::vector<int> order, Guidance guidance,
             const kernels::Kernels& kernels, Random random);

  /// About the memory that a beam on this puzzle takes for each unit of width.
  static std::size_t bytes_a_state(const Puzzle& puzzle);
  /// The widest beam that fits in that many bytes.
  [[nodiscard]] std::size_t widest(std::size_t memory) const;
  /// Fills the next cell, and keeps the best `width` states.
  void advance(std::size_t width);

  [[nodiscard]] int cells_left() const { return static_cast<int>(order_.size()) - depth_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const kernels::BeamState& state(std::size_t index) const;
  [[nodiscard]] Board board(std::size_t index) const;
  /// The states with the highest keys, best first.
  [[nodiscard]] std::vector<std::size_t> best_by_key(std::size_t count) const;
  [[nodiscard]] std::size_t fewest_breaks() const;
  [[nodiscard]] const BeamHistory& history() const { return history_; }

 private:
  using Children = std::vector<kernels::BeamChild>;
  struct Layer {
    Buffer<std::uint8_t> bytes;
    std::size_t room = 0;
  };

  [[nodiscard]] const std::uint8_t* bytes_of(std::size_t index) const;
  void expand(const kernels::BeamStep& step, const kernels::BeamCut& cut,
              const std::uint8_t* states, std::size_t count, Children& children) const;
  [[nodiscard]] std::int32_t best_gain(const kernels::BeamStep& step) const;
  /// Returns how many children there are in all.
  std::size_t expand_in_chunks(const kernels::BeamStep& step, const kernels::BeamCut& cut,
                               const std::uint8_t* states, std::size_t count,
                               std::size_t chunk_states, std::vector<Children>& chunks) const;
  /// Copies evenly spaced states to `sample_`, and returns their keys.
  std::vector<std::int32_t> draw_sample();
  kernels::BeamCut estimate_cut(const kernels::BeamStep& step, double wanted);
  void grow(const kernels::BeamStep& step, std::size_t width);

  Board start_;
  std::vector<int> order_;
  BeamSteps steps_;
  const kernels::Kernels& kernels_;
  Random random_;
  BeamHistory history_;
  Layer current_;
  Layer next_;
  std::size_t size_ = 1;
  int depth_ = 0;
  std::vector<Children> children_;  // by chunk
  std::vector<std::uint8_t> sample_;
  std::vector<Children> sample_children_;
  std::int32_t cut_above_median_ = 0;  // where the last step's search for a cut ended
};

}  // namespace e2lab
