#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include "batch/record/record.hpp"
#include "batch/report/statistics.hpp"

namespace e2lab {

/// How often rounds reach a score or better.
struct Chance {
  int score = 0;
  std::uint64_t finds = 0;
  /// The expected core-seconds for a find, and their 95% interval.
  double seconds = 0;
  double seconds_low = 0;
  double seconds_high = 0;

  /// No round has reached it, and the figures come from a curve through the lower scores.
  [[nodiscard]] bool extrapolated() const { return finds == 0; }
  [[nodiscard]] double finds_a_core_hour() const { return 3600 / seconds; }
};

/// What like rounds of a hunt have found for their work. A round that ends in the board of
/// another, or in a near copy of a start, is a repeat: it costs its time, and finds nothing.
class Yield {
 public:
  /// How many of the highest scores `chances` can list.
  static constexpr int scores_listed = 5;
  /// How far above the best a score may be for a forecast. The curve knows no end, and would give
  /// a time for a perfect board.
  static constexpr int furthest_forecast = 2;

  /// `board` is a hash of the round's board.
  void add(int score, std::uint64_t board, double core_seconds);
  void add(const Record& round, const Puzzle& puzzle);

  [[nodiscard]] std::uint64_t rounds() const { return rounds_; }
  [[nodiscard]] std::uint64_t repeats() const { return rounds_ - scores_.count(); }
  /// Whether repeats waste much of the time, or show that new boards may run out before one has the
  /// next score. Nothing is then extrapolated.
  [[nodiscard]] bool repeats_itself() const;
  [[nodiscard]] double core_seconds() const { return core_seconds_; }
  /// Of the distinct boards.
  [[nodiscard]] const Moments& scores() const { return scores_; }
  /// 0 before the first round.
  [[nodiscard]] int best() const { return counts_.empty() ? 0 : counts_.rbegin()->first; }

  /// Nothing for a score above the best, if it is too far, or the rounds are too few or repeat
  /// themselves.
  [[nodiscard]] std::optional<Chance> chance(int score) const;
  /// Of the `count` highest scores up to the best, and then of the next, if it is within `bound`.
  [[nodiscard]] std::vector<Chance> chances(int count, int bound) const;

 private:
  /// Of the rounds that will reach a score which none has yet.
  [[nodiscard]] double extrapolated_share(int score) const;

  std::map<int, std::uint64_t> counts_;
  std::unordered_set<std::uint64_t> boards_;
  Moments scores_;
  std::uint64_t rounds_ = 0;
  double core_seconds_ = 0;
};

/// Which of several hunts on one puzzle should reach `score` soonest; nothing if none can forecast
/// it. One lucky find widens a hunt's own spread, so all are judged by their means and one spread.
std::optional<std::size_t> most_promising(std::span<const Yield* const> yields, int score);

/// The warning for a hunt that repeats itself; or else empty.
std::string repeats_warning(const Yield& yield, std::string_view variant);
/// "2.1 core-h (1.3 core-h to 4.0 core-h), extrapolated".
std::string describe(const Chance& chance);
/// "40 core-s", "2.1 core-h", "3.0 core-years".
std::string core_duration(double seconds);

}  // namespace e2lab
