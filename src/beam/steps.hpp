#pragma once

#include <optional>
#include <vector>

#include "kernels/planes.hpp"
#include "src/beam/estimate.hpp"
#include "src/util/random.hpp"

namespace e2lab {

/// How the guided beam ranks states, in nats. The defaults are those of CAS's guided shells.
struct Guidance {
  double break_cost = 4.5;
  double noise = 0.03;
  double slack = 0.6;
  double focus = 0;
};

/// Everything that the kernels need to fill `order`'s cells of `start` one after another: the
/// layout of a state, and each step's tables.
class BeamSteps {
 public:
  BeamSteps(const Puzzle& puzzle, const Board& start, const std::vector<int>& order,
            Guidance guidance);

  [[nodiscard]] std::size_t state_bytes() const { return step_.state_bytes; }
  void write_root(std::uint8_t* state) const;
  /// Valid until the next call.
  const kernels::BeamStep& prepare(int depth, Random& random);

 private:
  struct Cell {
    kernels::BeamFacing facing{};
    std::uint32_t seam_mask = 0;
    int outward = 0;
    std::array<int, 4> store_at{};
    std::array<bool, 4> opens{};
  };

  void find_placements(const Board& start);
  /// Returns the most bytes that the colours facing cells still to come take at any time.
  int describe_cells(const Board& start, const std::vector<int>& order, int frontier_at);
  void list_candidates(const Cell& cell, Random& random);

  const Puzzle& puzzle_;
  Guidance guidance_;
  std::vector<Cell> cells_;
  std::array<std::vector<Code>, 16> placements_;  // by grey sides
  std::vector<std::int16_t> next_twin_;
  std::vector<std::uint32_t> root_used_;
  std::vector<int> root_unused_;  // by colour
  std::vector<int> root_open_;
  std::optional<ColourEstimate> estimate_;

  kernels::BeamStep step_{};
  std::vector<kernels::BeamCandidate> candidates_;
  std::vector<std::uint32_t> entries_;
  std::vector<kernels::ListSpan> lists_;
};

}  // namespace e2lab
