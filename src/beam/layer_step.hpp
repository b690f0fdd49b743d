#pragma once

#include "src/beam/children.hpp"
#include "src/beam/history.hpp"

namespace e2lab {

/// Takes a whole layer through one cell. It estimates a cut from a sample, lists the children above
/// that, and keeps exactly the best. It works in fixed chunks, so threads change nothing.
class LayerStep {
 public:
  LayerStep(const kernels::Kernels& kernels, std::size_t record_bytes)
      : kernels_(kernels), sample_(record_bytes) {}

  /// Fills `next` with at most `width` states, and returns the cut that they reach.
  Cut advance(const Step& step, const Layer& layer, std::size_t width, Layer& next);
  /// Where the states of the last step came from.
  [[nodiscard]] Origins origins() const;

  /// Of the children that the last step kept.
  [[nodiscard]] double mean_key() const;

  /// Frees the memory that a wide step took.
  void trim() { children_.clear(); }
  /// Makes the next step independent of all before it.
  void forget() { cut_above_base_ = 0; }
  void transfer(const Transfer& move) { move(&cut_above_base_, sizeof cut_above_base_); }

 private:
  /// How far the keys of this step's children lie above their parents'.
  struct Outlook {
    Cut cut;
    std::int32_t gain;
    /// A cut this far above the worst parent lists everything.
    std::int32_t least_reach;
  };

  Outlook measure_outlook(const Step& step);
  /// Returns how many children there are in all.
  std::size_t expand(const Step& step, const Cut& cut, const Layer& layer,
                     std::vector<Children>& chunks) const;
  Cut estimate_cut(const Step& step, const Layer& layer, double wanted);

  const kernels::Kernels& kernels_;

  std::vector<Children> children_;  // by chunk
  std::vector<std::size_t> first_;  // by chunk: its first state in the next layer
  Layer sample_;
  std::vector<Children> sample_children_;
  Children probed_;

  std::int32_t cut_above_base_ = 0;  // where the last step's search for a cut ended
};

}  // namespace e2lab
