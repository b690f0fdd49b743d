#pragma once

#include <map>
#include <vector>

#include "batch/report/progress_tally.hpp"
#include "batch/report/yield.hpp"
#include "batch/store/results.hpp"

namespace e2lab {

/// What two runs share when they form a pair. Its puzzle and frame are its problem.
struct Case {
  std::int32_t puzzle = 0;       ///< its place in the digest, which knows equal puzzles as one
  std::uint64_t frame_hash = 0;  ///< of the frame's pieces
  std::int64_t seed = 0;
  std::int32_t frame = -1;

  [[nodiscard]] bool same_problem(const Case& other) const {
    return puzzle == other.puzzle && frame_hash == other.frame_hash;
  }
  auto operator<=>(const Case&) const = default;
};

struct RingSummary {
  Moments pool;
  Moments breaks;
  Moments fits;     ///< over its cells
  Moments starved;  ///< 1 for a cell that no piece fits
  Moments proved;   ///< over the runs with a MIP
  Moments gap;      ///< likewise: the bound less the matches
};

/// All that a report needs of one variant's runs in one cohort, at a few bytes a run.
class Arm {
 public:
  struct Sample {
    Case key;
    std::int32_t score;
    float last_best_iter;
    std::uint32_t course;  ///< a hash of the board and of how the run got there
    /// The seed changed nothing, so this stands for every seed of its problem.
    bool constant = false;
  };

  explicit Arm(VariantEntry entry) : variant(std::move(entry)), label_(variant.name) {}

  void add(const Record& record, Case key, const Puzzle& puzzle, RowPlace place);
  /// Call once, after the last `add`. Where variants compete, runs that had to give the same board
  /// become one sample.
  void seal(int perfect_score);

  /// As a page shows it: marked if any of its scores is unverified, or of a partial board.
  [[nodiscard]] const std::string& name() const { return label_; }
  [[nodiscard]] const RowKind& kind() const { return variant.traits(); }
  [[nodiscard]] bool has_board() const { return !best.board.empty(); }
  [[nodiscard]] const Sample* find(const Case& key) const;
  [[nodiscard]] double median_score() const;
  [[nodiscard]] double median_last_best() const;
  /// How alike its first rounds are: the median of the cells that a board has in common with its
  /// nearest other, beyond those that it was given. NaN for fewer than two.
  [[nodiscard]] double cells_in_common() const;
  [[nodiscard]] bool loops() const { return iterations.most() > 0; }
  /// The instruction set of most of its runs. Rates on different ones are never pooled.
  [[nodiscard]] const std::string& isa() const;
  [[nodiscard]] const Moments& iters_per_sec() const { return by_isa.at(isa()).iters_per_sec; }

  struct OnIsa {
    std::uint64_t runs = 0;
    Moments iters_per_sec;
  };

  VariantEntry variant;
  std::uint64_t runs = 0;
  std::vector<Sample> samples;
  Moments score;  ///< of the samples. The rest are of all runs
  Moments start_score, lift, iterations, last_best_iter, accept_rate, mean_destroy, restarts,
      seconds, core_seconds;
  std::map<std::string, OnIsa> by_isa;
  std::uint64_t illegal = 0;
  std::uint64_t unverified = 0;
  std::uint64_t partial = 0;
  Paired against_starts;  ///< of the runs that came from a board
  Moments near_copy, optimal;
  ProgressTally progress;
  std::map<int, RingSummary> rings;
  Yield yield;
  Record best;  ///< of the runs with a board; it has none if no run has a whole one
  Case best_key;
  RowPlace best_place;
  std::size_t line_style = 0;  ///< the same for its variant in every chart of a report

 private:
  void add_round(const Record& record, const Puzzle& puzzle);
  void join_equal_samples(int perfect_score);
  template <class Value>
  double median_of(Value Sample::*field) const;

  std::string label_;
  std::map<std::int64_t, Board> first_fills_;  // by seed, without the cells that a round was given
};

}  // namespace e2lab
