#pragma once

#include <ctime>
#include <mutex>
#include <unordered_map>

#include "batch/run/grid.hpp"

namespace e2lab {

/// Estimates the work that a grid has left. A variant's runs cost what those that have finished
/// did, or until then what a short trial says. Any thread may call it.
class TimeLeft {
 public:
  /// Call before the grid starts.
  TimeLeft(Plan& plan, const GridSource& source, const Machine& machine);

  void note(const Record& finished);
  /// Gives a trial to the variants that have had none, and have no finished run.
  void try_variants(const Stop& stop);

  /// Both are not a number while some variant's cost is unknown.
  [[nodiscard]] double core_seconds() const {
    const std::scoped_lock lock(mutex_);
    return work_left();
  }
  /// At the share of the processors that the grid has had so far.
  [[nodiscard]] double seconds() const;

 private:
  struct Cost {
    std::optional<Job> sample;  // among very many variants, only some get a trial
    std::uint64_t left = 0;
    std::uint64_t finished = 0;
    double each = NAN;
  };

  [[nodiscard]] double work_left() const;

  Machine machine_;
  std::unordered_map<std::string, std::size_t> places_;
  const Stopwatch wall_;
  const std::clock_t cpu_began_ = std::clock();
  mutable std::mutex mutex_;
  std::vector<Cost> costs_;
  double finished_cpu_seconds_ = 0;
  double trial_cpu_seconds_ = 0;
};

}  // namespace e2lab
