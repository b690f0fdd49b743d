#pragma once

#include "batch/run/grid.hpp"
#include "src/engine/solve.hpp"

namespace e2lab {

/// The searches of `solve`, for each run of a plan with one guided variant in turn. After a stop,
/// the search under way still gives a board, and no other follows.
class SolveSource : public GridSource {
 public:
  /// What the searches on one puzzle have found.
  struct Solved {
    Record best;  ///< with the times of them all
    std::optional<std::uint64_t> row;
    const Puzzle* puzzle = nullptr;
    bool proved = false;
  };

  /// With no seconds in `budget`, a puzzle gets one beam of the variant's width.
  SolveSource(Plan& plan, const Budget& budget, const Machine& machine)
      : GridSource(plan), budget_(budget), stop_(*machine.stop), memory_(machine.memory()) {}

  [[nodiscard]] Catalog catalog() const override;
  [[nodiscard]] bool one_at_a_time() const override { return true; }
  void begin(const Catalog& stored) override;
  std::optional<Job> next() override;
  Record row_of(const Job& job, RunResult result, const Machine& machine, Catalog& more) override;
  void finished(const Job& job, const Record& record, std::optional<std::uint64_t> row) override;
  bool survives_lack_of_memory() override;

  /// Gives the present puzzle's best board to `solved`, if it has one that has not been given.
  void conclude();

 protected:
  virtual void solved(const Solved& result) = 0;

  const Budget budget_;
  Stopwatch stopwatch_;  // of the present puzzle
  std::optional<Solved> present_;

 private:
  Job job_of(Attempt attempt);

  const Stop& stop_;
  std::size_t memory_;
  int first_attempt_ = 0;
  std::optional<Job> planned_;
  std::optional<SolvePolicy> policy_;
  Attempt attempt_;
  bool tries_again_ = false;
  double cpu_seconds_ = 0;
};

}  // namespace e2lab
