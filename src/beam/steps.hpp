#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "src/beam/cell_lists.hpp"
#include "src/beam/estimate.hpp"
#include "src/beam/fit_table.hpp"
#include "src/beam/layer.hpp"
#include "src/beam/options.hpp"
#include "src/util/random.hpp"

namespace e2lab {

/// One cell's step, with the tables that it points to.
struct Step {
  kernels::BeamStep tables;
  std::shared_ptr<const CellLists> lists;
  std::shared_ptr<const std::vector<std::int32_t>> noise;
  std::vector<std::shared_ptr<const FitTable>> fit_tables;
};

/// Everything that the kernels need to fill `order`'s cells of `start` one after another: the
/// layout of a state, and each step's tables.
class BeamSteps {
 public:
  BeamSteps(const Puzzle& puzzle, const Board& start, const std::vector<int>& order,
            const BeamOptions& options, Random random);

  /// The one state before the first step.
  [[nodiscard]] Layer root() const;
  [[nodiscard]] std::size_t record_bytes() const { return common_.record_bytes; }
  Step prepare(int depth);

 private:
  struct Cell {
    /// One whose colour differs from state to state.
    struct Seam {
      int side;
      int at;     ///< where records have its colour; -1 if it is carried
      int depth;  ///< of the cell beyond it
    };

    CellKind kind;
    int outward = 0;
    std::vector<Seam> varying;      // in the order of their sides
    std::array<int, 4> store_at{};  // by slot
    int carried = -1;
    std::vector<int> later_neighbours;  // their depths
  };

  void find_placements(const Board& start);
  /// Returns the most bytes that the colours facing cells still to come take at any time.
  int describe_cells(const Board& start, const std::vector<int>& order, int frontier_at);
  void tabulate_taking();
  void add_to_tally(std::uint8_t* record, int colour, std::int64_t change) const;
  /// Gives a step what each placement adds to a key on its own: its noise and its price.
  void add_own_keys(int depth, Step& step);
  void add_looks(int depth, Step& step);
  /// From the step at `depth`, at the cell at `target`, by some of its varying seams.
  kernels::BeamLook look(int depth, int target, std::span<const Cell::Seam> seams, Step& step);

  const Puzzle& puzzle_;
  BeamOptions options_;

  Random random_;
  std::vector<Cell> cells_;
  std::vector<std::int32_t> prices_;              // by code; empty for none
  std::array<std::vector<Code>, 16> placements_;  // by grey sides
  std::vector<int> next_twin_;                    // the equal piece that each unlocks, or -1
  std::vector<std::uint32_t> root_available_;
  std::vector<int> root_unused_;  // by colour
  std::vector<int> root_open_;
  std::optional<ColourEstimate> estimate_;
  Buffer<std::uint8_t> taking_;
  kernels::BeamStep common_{};
  std::map<CellKind, std::shared_ptr<const CellLists>> lists_;
  std::shared_ptr<std::vector<std::int32_t>> noise_;
  std::map<std::pair<CellKind, std::array<int, 2>>, std::shared_ptr<const FitTable>> fit_tables_;
};

}  // namespace e2lab
