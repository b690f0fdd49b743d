#include "src/cas/ring_mip.hpp"

#include <CbcEventHandler.hpp>
#include <CbcModel.hpp>
#include <ClpEventHandler.hpp>
#include <OsiClpSolverInterface.hpp>
#include <cmath>
#include <numeric>

#include "src/cas/ring_program.hpp"
#include "src/puzzle/score.hpp"

// CBC's driver, CbcMain, keeps its state in globals and takes over Ctrl-C. CbcModel does neither,
// so each thread can solve a ring of its own.

namespace e2lab {
namespace {

/// Counts pivots against the limit. Running out of time lowers the pivot limit, which a replay
/// can then repeat.
struct PivotCount {
  const Clock& clock;
  std::uint64_t limit;
  double deadline;
  std::uint64_t pivots = 0;

  [[nodiscard]] bool spent() const { return pivots >= limit; }
  bool count() {
    ++pivots;
    if (!spent() && (clock.stop_requested() || clock.seconds() > deadline)) limit = pivots;
    return spent();
  }
};

class PivotWatch : public ClpEventHandler {
 public:
  explicit PivotWatch(PivotCount& count) : count_(&count) {}
  int event(Event event) override { return event == endOfIteration && count_->count() ? 0 : -1; }
  [[nodiscard]] ClpEventHandler* clone() const override { return new PivotWatch(*this); }

 private:
  PivotCount* count_;
};

class NodeWatch : public CbcEventHandler {
 public:
  explicit NodeWatch(const PivotCount& count) : count_(&count) {}
  using CbcEventHandler::event;
  CbcAction event(CbcEvent event) override {
    return event == node && count_->spent() ? stop : noAction;
  }
  [[nodiscard]] CbcEventHandler* clone() const override { return new NodeWatch(*this); }

 private:
  const PivotCount* count_;
};

void load_program(OsiClpSolverInterface& solver, const RingProgram& program) {
  const CoinPackedMatrix matrix(true, program.rows.data(), program.columns.data(),
                                program.values.data(), static_cast<int>(program.values.size()));
  std::vector<double> cost;
  for (const double gain : program.gain) cost.push_back(-gain);
  const std::vector<double> ones(cost.size(), 1);
  solver.loadProblem(matrix, nullptr, ones.data(), cost.data(), program.row_lower.data(),
                     program.row_upper.data());
  for (int column = 0; column < std::ssize(program.placements); ++column) solver.setInteger(column);
  solver.messageHandler()->setLogLevel(0);
  solver.getModelPtr()->setLogLevel(0);
}

MipProof branch_and_bound(const Puzzle& puzzle, const RingProgram& program, PivotCount& count,
                          Board& board) {
  auto gained = static_cast<int>(
      std::inner_product(program.gain.begin(), program.gain.end(), program.start.begin(), 0.0));
  if (gained == program.seams) return {gained, true};

  OsiClpSolverInterface solver;
  load_program(solver, program);
  const PivotWatch pivot_watch(count);
  ClpSimplex& simplex = *solver.getModelPtr();
  simplex.passInEventHandler(&pivot_watch);
  simplex.setPerturbation(50);  // the program is very degenerate
  simplex.setColSolution(program.start.data());
  simplex.primal(1);
  if (count.spent() || !simplex.isProvenOptimal()) return {program.seams, false};
  const auto bound = static_cast<int>(std::floor(1e-4 - simplex.objectiveValue()));
  if (gained >= bound) return {gained, true};

  solver.setWarmStart(nullptr);
  CbcModel model(solver);
  const NodeWatch node_watch(count);
  model.passInEventHandler(&node_watch);
  model.setLogLevel(0);
  model.setNumberStrong(0);
  model.setNumberBeforeTrust(0);
  model.setCutoffIncrement(0.999);
  model.setBestSolution(program.start.data(), static_cast<int>(program.start.size()), -gained);
  model.setCutoff(-gained - 0.999);
  model.branchAndBound();

  Board found = board;
  const double* best = model.bestSolution();
  for (std::size_t i = 0; best != nullptr && i < program.placements.size(); ++i) {
    if (best[i] > 0.5) found[program.placements[i].cell] = program.placements[i].code;
  }
  const int better =
      score(puzzle.grid, puzzle.edges(found)) - score(puzzle.grid, puzzle.edges(board));
  if (better > 0 && piece_problems(puzzle, found).empty()) {
    board = found;
    gained += better;
  }
  // CBC takes a relaxation that was cut short for an infeasible one, so then only the root's holds.
  const bool optimal = gained >= bound || (!count.spent() && model.status() == 0);
  return {optimal ? gained : bound, optimal};
}

}  // namespace

MipProof improve_ring_by_mip(Context& context, Board& board, const std::vector<int>& walk,
                             MipLimit limit) {
  Clock& clock = context.clock;
  const bool timed = limit.seconds > 0;
  PivotCount count{clock, limit.pivots,
                   timed && !clock.replaying() ? clock.seconds() + limit.seconds : INFINITY};
  if (timed && clock.replaying()) count.limit = clock.decide(0);
  const MipProof proof =
      branch_and_bound(context.puzzle, RingProgram(context.puzzle, board, walk), count, board);
  clock.throw_if_stopped();
  if (timed && !clock.replaying()) clock.decide(count.limit);
  return proof;
}

}  // namespace e2lab
