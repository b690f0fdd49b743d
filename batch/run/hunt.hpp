#pragma once

#include "batch/plan/plan.hpp"

namespace e2lab {

/// A hunt's seed and a round's number give the round's seed, so that no two hunts share a round.
inline constexpr std::int64_t seeds_a_hunt = 1'000'000'000;
inline constexpr std::int64_t max_hunt_seed = 9'000'000'000;

/// Seeded rounds of one beam on one puzzle.
struct Hunt {
  const Puzzle* puzzle = nullptr;
  Variant variant;
  std::int64_t seed = 1;
  /// In all shards together; 0 for no end.
  std::uint64_t rounds = 0;
  Shard shard;
  /// It ends once the file holds this score, or one that cannot be beaten.
  int target = 0;
  /// The least time between two saves of a round's progress.
  double save_seconds = 60;

  /// How many of its first `rounds` are this shard's.
  [[nodiscard]] std::uint64_t own_rounds() const {
    return (rounds + shard.count - 1 - shard.index) / shard.count;
  }
};

/// Its functions are called by one thread at a time.
struct HuntListener {
  /// A round on this puzzle that the file had already, of any hunt.
  std::function<void(const Record&)> found = [](const Record&) {};
  /// The file is read, and holds this many of the shard's rounds.
  std::function<void(std::uint64_t)> begun = [](std::uint64_t) {};
  /// Called once the round is safe on disk. Its `seconds` are core-seconds.
  std::function<void(const Record&)> stored = [](const Record&) {};
  std::function<void(const std::string&)> warn = [](const std::string&) {};
};

/// Adds the rounds that the file lacks, as many at once as fit in the machine's `beam_memory`. It
/// sets `stop` at the target; once that is set, the rounds under way save their progress and end.
void run_hunt(const Hunt& hunt, const std::string& path, Machine machine, std::atomic<bool>& stop,
              const std::string& command, const HuntListener& listener);

}  // namespace e2lab
