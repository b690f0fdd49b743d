#pragma once

#include <array>

#include "src/search/context.hpp"

namespace e2lab {

/// Iterations that are tried before their turn, for all the runs on one core. Each has a number,
/// and its hole is drawn and refilled in a lane.
class Proposals {
 public:
  static constexpr int most_batches = 6;

  Proposals(const Context& context, kernels::RefillMode mode);

  kernels::LaneHole& hole(int number) { return holes_[number]; }
  [[nodiscard]] const kernels::LaneHole& hole(int number) const { return holes_[number]; }
  /// Refills the first `count`, which may be up to `most_batches` times the lanes. None has more
  /// cells than `longest`.
  void refill(int count, int longest);

  /// Whether its hole was left out, to be refilled alone if its turn comes.
  [[nodiscard]] bool is_left_out(int number) const { return lost_[number] == left_out; }
  [[nodiscard]] bool any_left_out() const { return any_left_out_; }
  [[nodiscard]] int gain(int number) const { return made_[number] - lost_[number]; }
  /// 0 if its fill puts every piece back as it was.
  [[nodiscard]] int moved(int number) const { return moved_[number]; }
  [[nodiscard]] const kernels::LaneFills& fills(int number) const {
    return fills_[places_[number].batch];
  }
  [[nodiscard]] int lane(int number) const { return places_[number].lane; }

 private:
  static constexpr std::size_t capacity = std::size_t{most_batches} * kernels::block;
  static constexpr std::uint8_t left_out = 255;  // more than any hole can lose

  struct Place {
    std::uint8_t batch;
    std::uint8_t lane;
  };

  /// All lanes wait for the largest hole, so this puts holes of like size together.
  void refill_by_size(int count);
  void refill_batch(const kernels::LaneHole* const* holes, int count, int longest,
                    kernels::LaneFills& fills);

  const kernels::Kernels& kernels_;
  kernels::HoleBatch batch_;
  int largest_hole_;
  bool any_left_out_ = false;
  std::array<const kernels::LaneHole*, kernels::block> in_order_;
  std::array<Place, kernels::block> places_in_order_;

  std::array<kernels::LaneHole, capacity> holes_;
  std::array<std::uint8_t, capacity> made_;
  std::array<std::uint8_t, capacity> lost_;
  std::array<std::uint8_t, capacity> moved_;
  std::array<Place, capacity> places_;
  std::array<kernels::LaneFills, most_batches + 1> fills_;
};

}  // namespace e2lab
