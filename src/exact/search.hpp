#pragma once

#include <atomic>
#include <mutex>

#include "src/exact/ledger.hpp"
#include "src/exact/level.hpp"
#include "src/search/machine.hpp"

namespace e2lab {

/// The exact search of a board's empty cells, under the legal rules, on all the machine's threads.
/// A narrow beam gives it a board to beat. Then it searches the level with no break, and for the
/// best fill each further level, until one has a fill. Threads cannot change the result.
class ExactSearch {
 public:
  struct Options {
    /// It takes the parts whose number leaves this remainder.
    std::size_t shard = 0;
    std::size_t shards = 1;
    /// Asked before each level: whether to search it.
    std::function<bool(int allowance, TreeSize)> begin = [](int, TreeSize) { return true; };
    /// It ends once this object has searched that many, or at the machine's stop.
    std::uint64_t most_nodes = UINT64_MAX;
    /// For `Goal::all`, one call at a time: each solution that the ledger had not counted.
    std::function<void(const Board&)> solution = [](const Board&) {};
  };

  struct Status {
    int allowance = 0;
    std::uint64_t nodes = 0;  ///< searched by this object
    double level_nodes = 0;   ///< estimated, for this shard's part of the present level
    double nodes_left = 0;    ///< of those
  };

  /// No stop ends the beam, so it has at most that many states in all.
  ExactSearch(Ledger ledger, const Machine& machine, std::size_t beam_states = usual_beam_states);
  static constexpr std::size_t usual_beam_states = 540'000;

  /// The estimated nodes to the end: of the one level, to its first fill if that is the goal, or
  /// of the last level that a proof of the present board takes.
  double outlook();
  /// Whether there is nothing left to search.
  [[nodiscard]] bool answered() const;

  void run(const Options& options);
  /// Searches one part again, as an earlier run found its board there.
  void repeat(int allowance, std::size_t part);

  /// Any thread may ask for these at any time.
  [[nodiscard]] Ledger ledger() const;
  [[nodiscard]] Status status() const;

 private:
  Level& level(int allowance);
  void search_level(int allowance, const Options& options);
  void search_part(Level::Walker& walker, int allowance, std::size_t part, const Options& options);
  [[nodiscard]] bool spent(const Options& options) const {
    return nodes_ >= options.most_nodes || machine_.stop->requested();
  }
  [[nodiscard]] bool stops_at_a_fill() const {
    return ledger_.goal == Goal::first || ledger_.goal == Goal::best;
  }

  Ledger ledger_;
  Region region_;
  Machine machine_;
  std::map<int, Level> levels_;

  mutable std::mutex mutex_;  // for the ledger, and the three below
  int allowance_ = 0;
  double estimated_part_nodes_ = 0;
  std::size_t own_parts_ = 0;
  std::atomic<std::uint64_t> nodes_ = 0;
  /// The lowest part that has a fill. The parts above it need no search, but those below do, or
  /// the fill would depend on which thread was quicker.
  std::atomic<std::size_t> found_in_ = SIZE_MAX;
};

}  // namespace e2lab
