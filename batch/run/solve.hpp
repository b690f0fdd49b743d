#pragma once

#include "batch/run/pipeline.hpp"
#include "src/engine/solve.hpp"

namespace e2lab {

/// The searches of `solve` on one puzzle, one at a time. After a stop, the search under way still
/// gives a board, and no other follows.
class SolveSource : public JobSource {
 public:
  /// `planned` is a run of the catalog's one variant, a guided beam. With no seconds in `budget`,
  /// it is the only search.
  SolveSource(Job planned, Catalog catalog, const Budget& budget, const Machine& machine);
  SolveSource(const SolveSource&) = delete;

  [[nodiscard]] Catalog catalog() const override;
  [[nodiscard]] bool one_at_a_time() const override { return true; }
  void found(const Record& record) override;
  void begin(const Catalog& stored) override;
  std::optional<Job> next() override;
  Record row_of(const Job& job, RunResult result, const Machine& machine, Catalog& more) override;
  void finished(const Job& job, const Record& record, std::optional<std::uint64_t> row) override;
  bool survives_lack_of_memory() override;

  /// Whether no board scores more than the best.
  [[nodiscard]] bool proved() const { return policy_ && policy_->proved(); }

  std::optional<Record> best;  ///< with the times of all the searches so far
  std::optional<std::uint64_t> best_row;
  bool was_stored = false;  ///< the file had the one search already, and that is the best

 private:
  Job planned_;
  Catalog catalog_;
  Budget budget_;
  const Stop& stop_;
  Stopwatch stopwatch_;
  std::optional<SolvePolicy> policy_;
  Attempt attempt_;
  bool tries_again_ = false;
};

}  // namespace e2lab
