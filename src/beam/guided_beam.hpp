#pragma once

#include "src/beam/stage.hpp"

namespace e2lab {

/// A beam that fills cells in a given order under the legal rules, ranked by breaks and by the
/// colour estimate. Neither threads nor the instruction set can change a result.
class GuidedBeam {
 public:
  GuidedBeam(const Puzzle& puzzle, Board start, std::vector<int> order, Guidance guidance,
             BeamKind kind, const kernels::Kernels& kernels, Random random);

  /// About the memory that a beam on this puzzle takes for each state that it stores.
  static std::size_t bytes_a_state(const Puzzle& puzzle);
  /// The most states that can be stored in that many bytes.
  [[nodiscard]] std::size_t widest(std::size_t memory) const;
  /// The same for a beam that keeps only a part of its width, and so has longer stages.
  [[nodiscard]] std::size_t most_kept(std::size_t memory) const;

  /// Fills the next cell, and keeps the best `width` states.
  void advance(std::size_t width);
  /// Fills the next cells as a stage, with about that many states after each. Returns false, and
  /// changes nothing, once `give_up` says so.
  bool advance(std::span<const std::size_t> widths, const std::function<bool()>& give_up);

  [[nodiscard]] int cells_left() const { return static_cast<int>(order_.size()) - depth_; }
  [[nodiscard]] std::size_t size() const { return current_.size(); }
  [[nodiscard]] std::int32_t key(std::size_t index) const { return current_.key(index); }
  [[nodiscard]] Board board(std::size_t index) const;
  /// The states with the highest keys, best first.
  [[nodiscard]] std::vector<std::size_t> best_by_key(std::size_t count) const;
  [[nodiscard]] const BeamHistory& history() const { return history_; }

  /// Saves a beam over a whole board, or restores it into a new one of the same arguments.
  void transfer(const Transfer& move);

 private:
  Board start_;
  std::vector<int> order_;
  BeamSteps steps_;
  Layer current_;
  Layer next_;
  LayerStep layer_step_;
  Stage stage_;
  BeamHistory history_;
  int depth_ = 0;
};

}  // namespace e2lab
