#pragma once

#include <map>

#include "batch/record/catalog.hpp"
#include "batch/record/record.hpp"
#include "batch/report/yield.hpp"

namespace e2lab {

/// What two runs share when they form a pair.
struct PairKey {
  std::int64_t seed = 0;
  std::int32_t puzzle = 0;  ///< its place in the catalog
  std::int32_t frame = -1;

  auto operator<=>(const PairKey&) const = default;
};

struct RingSummary {
  Moments pool;
  Moments breaks;
  Moments fits;     ///< over its cells
  Moments starved;  ///< 1 for a cell that no piece fits
  Moments proved;   ///< over the runs with a MIP
  Moments gap;      ///< likewise: the bound less the matches
};

struct TimeToTarget {
  std::uint64_t reached = 0;
  double iterations = NAN;  ///< the mean over the runs that got there
  double seconds = NAN;
  /// All the time spent trying, failed runs included, for each success.
  double seconds_a_success = NAN;
};

/// All that a report needs of one variant's runs under one set of rules, at a few bytes a run.
class Arm {
 public:
  struct Run {
    PairKey key;
    std::int32_t score;
    float last_best_iter;
  };
  using Point = std::pair<double, double>;

  explicit Arm(VariantEntry entry) : variant(std::move(entry)) {}
  void add(const Record& record, PairKey key, Grid grid);
  /// Call once, after the last `add`.
  void seal();

  [[nodiscard]] double median_score() const;
  [[nodiscard]] double median_last_best() const;
  [[nodiscard]] const Run* find(const PairKey& key) const;
  /// This arm's scores less the other's.
  [[nodiscard]] Paired against(const Arm& other) const;
  /// The mean best score at iterations spaced evenly on a log axis.
  [[nodiscard]] std::vector<Point> curve() const;
  [[nodiscard]] TimeToTarget time_to(int target) const;

  VariantEntry variant;
  std::vector<Run> runs;
  Moments score, start_score, lift, iterations, last_best_iter, accept_rate, mean_destroy, restarts,
      seconds, iters_per_sec;
  std::uint64_t illegal = 0;
  std::map<int, std::uint64_t> count_by_score;
  std::map<int, RingSummary> rings;
  std::map<std::string, Yield> yields;  ///< of a hunt, by puzzle
  Record best;

 private:
  struct AtScore {
    // Summed from score 0 up, the steps give the total effort of first reaching a score.
    double iterations_step = 0;
    double seconds_step = 0;
    double seconds_of_runs = 0;  // those that ended at this score
  };

  void add_events(const Record& record, Grid grid);
  template <class Value>
  double median_of(Value Run::*field) const;

  PairKey best_key_;
  std::vector<std::int64_t> gain_by_checkpoint_;
  std::vector<AtScore> by_score_;
};

}  // namespace e2lab
