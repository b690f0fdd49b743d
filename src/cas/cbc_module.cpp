#include "src/cas/ring_program.hpp"

#include <CbcEventHandler.hpp>
#include <CbcModel.hpp>
#include <ClpEventHandler.hpp>
#include <OsiClpSolverInterface.hpp>
#include <cmath>

// CBC's driver, CbcMain, keeps its state in globals and takes over Ctrl-C. CbcModel does neither,
// so each thread can solve a ring of its own.

namespace e2lab {
namespace {

class PivotWatch : public ClpEventHandler {
 public:
  explicit PivotWatch(const MipTask& task) : task_(&task) {}
  int event(Event event) override {
    if (event != endOfIteration) return -1;
    task_->pivoted();
    return task_->spent() ? 0 : -1;
  }
  [[nodiscard]] ClpEventHandler* clone() const override { return new PivotWatch(*this); }

 private:
  const MipTask* task_;
};

class NodeWatch : public CbcEventHandler {
 public:
  explicit NodeWatch(const MipTask& task) : task_(&task) {}
  using CbcEventHandler::event;
  CbcAction event(CbcEvent event) override {
    return event == node && task_->spent() ? stop : noAction;
  }
  [[nodiscard]] CbcEventHandler* clone() const override { return new NodeWatch(*this); }

 private:
  const MipTask* task_;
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

}  // namespace

void e2lab_solve_mip(MipTask& task) {
  const RingProgram& program = task.program;
  OsiClpSolverInterface solver;
  load_program(solver, program);
  const PivotWatch pivot_watch(task);
  ClpSimplex& simplex = *solver.getModelPtr();
  simplex.passInEventHandler(&pivot_watch);
  simplex.setPerturbation(50);  // the program is very degenerate
  simplex.setColSolution(program.start.data());
  simplex.primal(1);
  if (task.spent() || !simplex.isProvenOptimal()) return;
  task.bound = static_cast<int>(std::floor(1e-4 - simplex.objectiveValue()));
  if (task.start_gain >= task.bound) return;
  solver.setWarmStart(nullptr);

  CbcModel model(solver);
  const NodeWatch node_watch(task);
  model.passInEventHandler(&node_watch);
  model.setLogLevel(0);
  model.setNumberStrong(0);
  model.setNumberBeforeTrust(0);
  model.setCutoffIncrement(0.999);
  model.setBestSolution(program.start.data(), static_cast<int>(program.start.size()),
                        -task.start_gain);
  model.setCutoff(-task.start_gain - 0.999);
  model.branchAndBound();
  if (const double* best = model.bestSolution())
    task.best.assign(best, best + program.placements.size());
  // CBC takes a relaxation that was cut short for an infeasible one, so then only the root's holds.
  task.searched_all = !task.spent() && model.status() == 0;
}

}  // namespace e2lab
