#pragma once

#include <unordered_map>

#include "batch/run/pipeline.hpp"
#include "src/formats/start.hpp"

namespace e2lab {

/// A job for each board that the file has not had polished with this seed and time. With as many
/// boards as threads, each gets one thread; otherwise they take turns on all.
class PolishSource : public JobSource {
 public:
  /// Gets each start with its row, in their order.
  using Report = std::function<void(const StartBoard&, const Record&)>;

  PolishSource(std::vector<StartBoard> starts, double seconds, std::int64_t seed,
               const Machine& machine, Report report);

  [[nodiscard]] Catalog catalog() const override;
  [[nodiscard]] bool one_at_a_time() const override {
    return std::ssize(tasks_) < machine_.threads;
  }
  void found(const Record& record) override;
  void begin(const Catalog& /*stored*/) override { report_in_order(); }
  std::optional<Job> next() override;
  void finished(const Job&, const Record& record, std::optional<std::uint64_t>) override {
    found(record);
    report_in_order();
  }

  /// After a stop: reports the boards that it cut short or never began. They are not stored, so
  /// that the same command gives them their whole time.
  void conclude();

 private:
  struct Task {
    const StartBoard* start;
    Record row;  // with no board until it has been searched
    bool done = false;
  };

  static void search(Task& task, double seconds, const Machine& machine);
  void report_in_order();

  std::vector<StartBoard> starts_;
  VariantEntry variant_;
  const Machine& machine_;
  Report report_;
  std::unordered_map<std::uint64_t, Task> tasks_;  // by identity, so equal boards share one
  std::vector<Task*> by_start_;
  std::size_t begun_ = 0;
  std::size_t reported_ = 0;
};

}  // namespace e2lab
