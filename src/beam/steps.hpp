#pragma once

#include <map>
#include <memory>
#include <vector>

#include "src/beam/chain.hpp"
#include "src/beam/estimate.hpp"
#include "src/beam/layer.hpp"
#include "src/beam/options.hpp"
#include "src/util/random.hpp"

namespace e2lab {

/// One cell's step, with the tables that it points to.
struct Step {
  kernels::BeamStep tables;
  std::shared_ptr<const CellLists> lists;
  std::shared_ptr<const std::vector<std::int32_t>> noise;
  std::shared_ptr<const ChainTables> chain;  ///< of the states that it makes
};

/// Everything that the kernels need to fill `order`'s cells of `start` one after another: the
/// layout of a state, and each step's tables.
class BeamSteps {
 public:
  BeamSteps(const Puzzle& puzzle, const Board& start, const std::vector<int>& order,
            const BeamOptions& options, Random random);
  /// Its parts point at one another.
  BeamSteps(const BeamSteps&) = delete;
  BeamSteps& operator=(const BeamSteps&) = delete;

  /// The one state before the first step.
  [[nodiscard]] Layer root() const;
  [[nodiscard]] std::size_t record_bytes() const { return layout_.bytes; }
  Step prepare(int depth);

 private:
  void tabulate_taking();
  void add_to_tally(std::uint8_t* record, int colour, std::int64_t change) const;
  /// Gives a step what each placement adds to a key on its own: its noise and its price.
  void add_own_keys(int depth, Step& step);
  void add_seams(int depth, kernels::BeamStep& tables) const;

  BeamOptions options_;
  Random random_;
  BeamPieces pieces_;
  Frontier frontier_;
  std::vector<int> root_open_;  // by colour
  ColourEstimate estimate_;
  kernels::RecordLayout layout_;
  ChainPlan chains_;
  std::vector<std::int32_t> noise_;
  Buffer<std::uint8_t> taking_;
  std::map<CellKind, std::shared_ptr<const CellLists>> lists_;
};

}  // namespace e2lab
