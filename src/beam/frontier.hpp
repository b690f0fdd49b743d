#pragma once

#include <vector>

#include "src/beam/cell_lists.hpp"

namespace e2lab {

/// What lies around each empty cell as a beam fills them in order, and where its states keep the
/// colours that face cells to come. A cell's depth is its place in that order.
class Frontier {
 public:
  static constexpr int carried = -1;

  struct Cell {
    /// One whose colour differs from state to state.
    struct Seam {
      int side;
      int at;     ///< which of the frontier's bytes has its colour, or `carried`
      int depth;  ///< of the cell beyond it
    };

    int outward = 0;
    std::array<int, 4> neighbour{};  ///< by side: the depth of an empty cell, or -1
    Sides fixed_colour{};            ///< by side
    std::vector<Seam> varying;       ///< in the order of their sides

    CellKind kind;
    std::array<int, 4> store_at{};  ///< by slot
    /// Which listed seam of the next cell this one's slot 0 is, or -1. Its colour is carried there,
    /// and not stored.
    int carried_seam = -1;
  };

  Frontier(const Puzzle& puzzle, const Board& start, const std::vector<int>& order);

  /// How many cells the beam fills. The empty cells that it leaves follow them.
  [[nodiscard]] int steps() const { return steps_; }
  [[nodiscard]] const std::vector<Cell>& cells() const { return cells_; }
  /// The most colours that a state keeps at any time.
  [[nodiscard]] int bytes() const { return bytes_; }

 private:
  void describe_step(int depth, std::vector<int>& vacant);

  int steps_;
  std::vector<Cell> cells_;
  int bytes_ = 0;
};

}  // namespace e2lab
