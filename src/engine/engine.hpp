#pragma once

#include <span>

#include "src/recipe/recipe.hpp"
#include "src/repair/loop/loop.hpp"

namespace e2lab {

struct RunResult {
  Opening opening;
  LoopResult loop;  ///< holds the final board, even if no loop ran
  int start_score = 0;
  int score = 0;
  int rim_faults = 0;
  double seconds = 0;
  double cpu_seconds = 0;
  double start_cpu_seconds = 0;  ///< the part of those before the loop
  Tape tape;
};

/// Like runs that have their start boards, and share the lanes of a vector from there on.
struct RunGroup {
  /// `between_slices` may `split` the loop. With this `finish`, the part is a group of its own.
  void run(const std::function<void(RepairLoop&)>& between_slices) {
    if (loop.size() > 0) loop.run({finish, between_slices});
  }

  RepairLoop loop;
  std::function<void(Speculation&)> finish;
};

/// Runs recipes. It owns all the state of a run, from the start operator to the last iteration,
/// and every score that it returns comes from the canonical scorer.
///
/// Each function throws `Interrupted` once the machine is stopped. An engine has no state between
/// runs, so any number of threads may share one.
class Engine {
 public:
  /// Gets each run of a group as it finishes, with its place in the group.
  using Finished = std::function<void(std::size_t run, RunResult)>;

  explicit Engine(const Machine& machine) : machine_(machine) {}

  [[nodiscard]] RunResult run(const Recipe& recipe, const RunSpec& spec) const;
  /// Each run gives what it would give alone, but those that are `alike` and stand together share
  /// the lanes of a vector.
  void run_group(const Recipe& recipe, std::span<const RunSpec> specs,
                 const Finished& finished) const;
  /// The first half of that, for runs that are alike: their start operators. Those with no repair
  /// loop are finished then. The recipe must outlive the group.
  [[nodiscard]] RunGroup open_group(const Recipe& recipe, std::span<const RunSpec> specs,
                                    Finished finished) const;

  /// How many such runs are best given to `run_group` at once.
  [[nodiscard]] std::size_t group_size(const Recipe& recipe, const RunSpec& spec) const;
  /// About how many bytes a group of that many takes.
  [[nodiscard]] std::size_t memory(const Recipe& recipe, const RunSpec& spec,
                                   std::size_t runs) const;
  static bool alike(const RunSpec& one, const RunSpec& other);

  [[nodiscard]] const Machine& machine() const { return machine_; }

 private:
  Machine machine_;
};

/// A hash of the boards of a few short searches, and of every operator's revision.
std::string engine_signature();

}  // namespace e2lab
