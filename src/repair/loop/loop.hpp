#pragma once

#include <functional>
#include <vector>

#include "src/repair/loop/form_race.hpp"
#include "src/search/context.hpp"

namespace e2lab {

class Speculation;
struct LoopScratch;

/// Takes like runs through their budget together, on one core. They have one recipe, budget, board
/// size and set of rules, and have all done the same iterations. A timed run is alone.
///
/// Their clocks share the time evenly among those that have not ended.
class RepairLoop {
 public:
  using Runs = std::vector<Speculation*>;
  struct Listener {
    std::function<void(Speculation&)> ended;
    /// Called between slices of work. It may `split` the loop.
    std::function<void(RepairLoop&)> between_slices;
  };

  explicit RepairLoop(Runs runs) : runs_(std::move(runs)) {}

  void run(const Listener& listener);

  [[nodiscard]] std::size_t size() const { return runs_.size(); }
  /// The processor time that it would still take, by its pace so far; 0 until that is known.
  [[nodiscard]] double seconds_left() const;
  /// How many of its runs could go through their whole budget together in that time, by their pace
  /// so far. All, until that pace is known.
  [[nodiscard]] std::size_t runs_within(double seconds) const;
  /// Moves that many runs to a loop of their own, which can go on later or on another thread.
  RepairLoop split(std::size_t count);

 private:
  /// Returns false once every run has ended.
  bool advance(std::uint64_t iterations, LoopScratch& scratch, const Listener& listener);
  void share_time(double share = 1);

  Runs runs_;
  std::uint64_t step_ = 1;
  std::uint64_t done_ = 0;
  double seconds_an_iteration_ = 0;
  FormRace race_{runs_.size()};
};

}  // namespace e2lab
