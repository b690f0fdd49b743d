#pragma once

#include <cmath>
#include <set>
#include <vector>

#include "batch/record/record.hpp"

namespace e2lab {

struct TimeToTarget {
  std::uint64_t reached = 0;
  double iterations = NAN;  ///< the mean over the runs that got there
  double seconds = NAN;
  /// All the time spent trying, failed runs included, for each success.
  double seconds_a_success = NAN;
};

/// How the best scores of some runs rose with their work. It answers for any target, without
/// keeping the runs' events.
class ProgressTally {
 public:
  using Points = std::vector<std::pair<double, double>>;
  enum class Work : std::uint8_t { iterations, seconds };

  void add(const Record& record);

  /// Whether all its runs say when they reached each score. If not, it gives no times.
  [[nodiscard]] bool has_course() const { return has_course_; }
  /// The mean best score, at work spaced evenly on a log axis, from when every run has a score.
  [[nodiscard]] Points curve(Work work) const;
  [[nodiscard]] TimeToTarget time_to(int target) const;
  /// Of all pairs of a run and a target, the percentage that had been reached, likewise by work.
  [[nodiscard]] Points reached_by(const std::set<int>& targets, Work work) const;
  /// The time within which half the runs had reached `target`, to 1%. NaN if fewer did.
  [[nodiscard]] double seconds_for_half(int target) const;

 private:
  /// Amounts at the marks of a log axis. It stores only the stretch of marks that it has met.
  template <class Amount>
  struct ByMark {
    void add(std::size_t mark, Amount amount);
    [[nodiscard]] Amount at(std::size_t mark) const {
      return mark - first < amounts.size() ? amounts[mark - first] : 0;
    }

    std::size_t first = 0;
    std::vector<Amount> amounts;
  };
  /// Summed from score 0 up, the steps give the totals for first reaching a score.
  struct Step {
    std::int64_t runs = 0;
    double iterations = 0;
    double seconds = 0;
    std::array<ByMark<std::int32_t>, 2> runs_by_work;
    double seconds_of_runs = 0;  // not a step: of those that ended at this score
  };

  /// How many runs had reached `target` by each mark.
  [[nodiscard]] std::vector<std::int64_t> reached_by_mark(int target, std::size_t kind) const;

  std::uint64_t runs_ = 0;
  bool has_course_ = true;
  std::array<double, 2> most_work_{};
  std::array<std::size_t, 2> all_begun_{};  // the mark of the latest first event
  std::array<ByMark<std::int64_t>, 2> gains_;
  std::vector<Step> steps_;
};

}  // namespace e2lab
