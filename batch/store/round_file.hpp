#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <vector>

#include "batch/record/record.hpp"
#include "src/search/checkpoint.hpp"
#include "src/util/stop.hpp"

namespace e2lab {

struct RoundProgress {
  std::int64_t seed = 0;
  int filled = 0;
  int cells = 0;  ///< that it has to fill in all; 0 before it begins
  std::string search;
  std::string path;
};

/// Names all that decides a round's board.
std::string search_of(const Record& round, const Puzzle& puzzle, const std::string& recipe);

/// "seed 1000000003 at 96 of 251 cells (38%)", and so on.
std::string describe(const std::vector<RoundProgress>& rounds);

/// The rounds that have saved their progress beside a results file, by seed. Those of an
/// earlier beam cannot go on, and are left out.
std::vector<RoundProgress> saved_rounds(const std::string& results);

/// The saved progress of one round of a hunt, beside the results file, whose lock covers it. It is
/// a copy of the search's memory; losing it costs time and nothing else.
class RoundFile : public Checkpoint {
 public:
  struct Options {
    /// From `search_of`. The file of another search is never touched.
    std::string search;
    /// The least time between two saves.
    double seconds = 60;
    std::function<void(const std::string&)> warn;
  };

  /// `results` has its links followed already.
  RoundFile(std::string results, std::int64_t seed, Options options);

  void restore(const Contents& contents) override;
  void offer(const Contents& contents, bool last) override;
  void note(int cells_filled, int cells, std::uint64_t polish_work) override {
    done_ = cells_filled + polish_work;
    filled_ = cells_filled;
    cells_ = cells;
  }
  /// From any thread.
  [[nodiscard]] RoundProgress progress() const { return {seed_, filled_, cells_}; }
  /// For a round that is stored.
  void remove() const;

 private:
  enum class Holds : std::uint8_t { nothing, this_search, other };

  [[nodiscard]] Holds holds(const std::string& path) const;
  void save(const Contents& contents) const;

  std::string results_;
  std::string path_;
  Options options_;
  Stopwatch unsaved_;
  bool usable_ = true;
  std::int64_t seed_;
  std::uint64_t done_ = 0;              // rises with any progress
  std::optional<std::uint64_t> saved_;  // what the file has of that
  std::atomic<int> filled_ = 0;
  std::atomic<int> cells_ = 0;
};

}  // namespace e2lab
