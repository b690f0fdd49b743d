#pragma once

#include "src/beam/stretch.hpp"
#include "src/search/context.hpp"

namespace e2lab {

/// A beam that fills cells in a given order under the legal rules, ranked by breaks and by the
/// colour estimate. Neither threads nor the instruction set can change a result.
class GuidedBeam {
 public:
  GuidedBeam(const Puzzle& puzzle, Board start, std::vector<int> order, const BeamOptions& options,
             const kernels::Kernels& kernels, Random random);

  /// Fills the next cell, and keeps the best `width` states.
  void advance(std::size_t width);
  /// Fills the next cells as a stretch, with about that many states after each. Returns false, and
  /// changes nothing, once `stop` comes.
  bool advance(std::span<const std::size_t> widths, const Stop& stop);

  [[nodiscard]] int cells_left() const { return static_cast<int>(order_.size()) - depth_; }
  [[nodiscard]] std::size_t record_bytes() const { return current_.record_bytes(); }
  [[nodiscard]] std::size_t size() const { return current_.size(); }
  [[nodiscard]] std::int32_t key(std::size_t index) const { return current_.key(index); }
  [[nodiscard]] Board board(std::size_t index) const;
  /// The states with the highest keys, best first.
  [[nodiscard]] std::vector<std::size_t> best_by_key(std::size_t count) const;
  /// Of the last step, if that filled a single cell.
  [[nodiscard]] Origins origins() const { return layer_step_.origins(); }
  [[nodiscard]] const BeamHistory& history() const { return history_; }

  /// Saves the beam, or restores it into a new one of the same arguments.
  void transfer(const Transfer& move);

 private:
  Board start_;
  std::vector<int> order_;
  BeamSteps steps_;
  Layer current_;
  Layer next_;
  LayerStep layer_step_;
  Stretch stretch_;
  BeamHistory history_;
  int depth_ = 0;
};

/// Fills the cells of `order` by a guided beam: at the width of the options, or with width 0 at the
/// one that the run's time allows. Ends with an error if a fixed width does not fit in memory.
Opening run_guided_beam(Context& context, const Board& start, std::vector<int> order,
                        const BeamOptions& options, Random random);

}  // namespace e2lab
