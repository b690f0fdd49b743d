#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "src/repair/loop/form_race.hpp"
#include "src/search/context.hpp"

namespace e2lab {

class RepairRun;
struct LoopScratch;

/// Takes like runs through their budget together, on one core. They have one recipe, budget, board
/// size and set of rules, and have all done the same iterations. A timed run is alone.
///
/// Their clocks share the wall time evenly among those that have not ended.
class RepairLoop {
 public:
  using Runs = std::vector<RepairRun*>;
  struct Listener {
    std::function<void(RepairRun&)> ended;
    /// Asked between slices of work whether another thread would take half of the runs.
    std::function<bool()> claim_thread;
    std::function<void(RepairLoop)> hand_over;
  };

  explicit RepairLoop(Runs runs) : runs_(std::move(runs)) {}

  void run(const Listener& listener);

 private:
  /// Returns false once every run has ended.
  bool advance(std::uint64_t iterations, LoopScratch& scratch, const Listener& listener);
  void share_time();

  Runs runs_;
  std::uint64_t stage_ = 1;
  std::uint64_t done_ = 0;
  FormRace race_{runs_.size()};
};

}  // namespace e2lab
