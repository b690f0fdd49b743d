#pragma once

#include <functional>

#include "batch/plan/plan.hpp"

namespace e2lab {

/// The runs of a plan's shard that are not done yet.
class Backlog {
 public:
  Backlog(Plan& plan, Shard shard);

  /// Takes a stored run off the list. Refuses one that began from another frame than the plan's.
  void strike(const Record& record);
  std::optional<Job> next();

  [[nodiscard]] std::uint64_t planned() const { return planned_; }
  /// How many runs of each variant are missing from the file.
  [[nodiscard]] const std::vector<std::uint64_t>& missing_by_variant() const { return missing_; }
  [[nodiscard]] std::uint64_t missing() const;
  /// How many stored runs of the plan's variants are of another revision, and so do not count.
  [[nodiscard]] std::uint64_t of_other_revisions() const { return of_other_revisions_; }

 private:
  Plan& plan_;
  std::vector<bool> wanted_;
  std::vector<std::uint64_t> missing_;
  std::uint64_t planned_ = 0;
  std::uint64_t of_other_revisions_ = 0;
  std::uint64_t cursor_ = 0;
};

struct GridListener {
  /// Called once the file has been read, before any run.
  std::function<void(const Backlog&)> begun = [](const Backlog&) {};
  /// Called once the run is safe on disk.
  std::function<void(const Job&, const Record&)> stored = [](const Job&, const Record&) {};
  std::function<void(const std::string&)> warn = [](const std::string&) {};
};

/// Adds the runs that the file lacks. If the machine is stopped, it returns early.
void run_grid(Plan& plan, Shard shard, const std::string& path, const Machine& machine,
              const std::string& command, const GridListener& listener = {});

/// The core-seconds that the missing runs would take, from short trials.
double estimate_seconds(Plan& plan, const Backlog& backlog, const Machine& machine);

}  // namespace e2lab
