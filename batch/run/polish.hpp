#pragma once

#include <unordered_map>

#include "batch/run/pipeline.hpp"
#include "src/engine/polish.hpp"
#include "src/formats/start.hpp"

namespace e2lab {

/// A job for each board that the file has not had polished with this seed and time. With as many
/// boards as threads, each gets one thread; otherwise they take turns on all.
class PolishSource : public JobSource {
 public:
  PolishSource(std::vector<StartBoard> starts, double seconds, std::int64_t seed,
               const Machine& machine);

  [[nodiscard]] Catalog catalog() const override;
  [[nodiscard]] bool one_at_a_time() const override { return one_at_a_time_; }
  void found(const Record& record) override;
  void begin(const Catalog& /*stored*/) override { report_in_order(); }
  std::optional<Job> next() override;
  void finished(const Job& job, const Record& record, std::optional<std::uint64_t> row) override;

  /// After a stop: reports the boards that it cut short or never began. They are not stored, so
  /// that the same command gives them their whole time.
  void conclude();

 protected:
  struct Outcome {
    Polished polished;
    double seconds = 0;
  };
  /// Called for each start, in their order.
  virtual void report(const StartBoard& start, const Outcome& outcome) = 0;

 private:
  struct Task {
    Job job;
    std::optional<Outcome> outcome;
    bool done = false;
  };

  RunResult search(Task& task, const Machine& machine) const;
  void report_in_order();

  std::vector<StartBoard> starts_;
  VariantEntry variant_;
  Recipe likeness_;
  Machine machine_;
  bool one_at_a_time_;
  std::vector<std::int64_t> run_ids_;  // by start; equal boards share a task
  std::unordered_map<std::int64_t, Task> tasks_;
  std::size_t begun_ = 0;
  std::size_t reported_ = 0;
};

}  // namespace e2lab
