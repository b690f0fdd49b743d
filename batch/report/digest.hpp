#pragma once

#include <set>

#include "batch/record/run_filter.hpp"
#include "batch/report/arm.hpp"
#include "batch/store/round_file.hpp"

namespace e2lab {

/// The runs that may stand side by side. All else in a report is said of one cohort.
struct Cohort {
  static constexpr std::size_t most_listed = 200;

  /// Puzzles are alike if they agree in all of this. Where variants do not compete, it has only
  /// one.
  struct Key {
    int puzzle = -1;
    std::string_view activity = row_kind::run.activity;
    std::string rules;
    int width = 0;
    int height = 0;
    bool official = false;
    int colours = 0;
    int pins = 0;
    bool framed = false;

    auto operator<=>(const Key&) const = default;
  };

  [[nodiscard]] bool competes() const { return key.puzzle < 0; }
  [[nodiscard]] Grid grid() const { return {key.width, key.height}; }
  [[nodiscard]] const Arm* arm(std::string_view name) const;
  [[nodiscard]] const Arm& best_arm() const;
  [[nodiscard]] int median_score() const;
  /// How many variants its study has, with those that are not among the `arms`.
  [[nodiscard]] std::size_t variants_in_all() const {
    return arms.size() + left_out.size() + not_begun.size();
  }

  Key key;
  std::set<int> puzzles;
  std::vector<Arm> arms;            ///< in the catalog's order
  std::set<std::string> left_out;   ///< variants that the filter dropped
  std::set<std::string> not_begun;  ///< variants that are planned, and have no run yet
  std::uint64_t missing_runs = 0;   ///< planned, and not stored
  /// The rows that a report shows one by one: the best of those that came from a board, or the
  /// first searches of a solve.
  std::map<std::array<std::int64_t, 4>, std::pair<Record, RowPlace>> listed;
  /// The first frames, by seed, puzzle and number, with each variant's board.
  std::map<std::tuple<std::int64_t, int, int, std::uint64_t>, std::map<std::string, Board>>
      frame_boards;
  bool frames_left_out = false;
};

/// Results files, read once and taken as one.
struct Digest {
  Digest() = default;
  /// Of the runs that are `chosen`. Boards are kept for the first `frames` frames of each cohort.
  Digest(Results& results, const RunFilter& chosen, std::size_t frames);

  /// "corners-00 and 9 like puzzles, legal rules".
  [[nodiscard]] std::string title(const Cohort& cohort) const;
  /// The command that gives a stored run's board again, if this release can.
  [[nodiscard]] std::optional<std::string> replay_command(const VariantEntry& variant,
                                                          RowPlace place) const;

  std::vector<std::string> files;
  std::vector<Puzzle> puzzles;
  /// A name that has several revisions says which it is.
  std::vector<VariantEntry> variants;
  std::set<std::string> repeatable;  ///< the variants whose rows this release can give again
  std::vector<Launch> launches;
  std::vector<Cohort> cohorts;
  std::uint64_t runs = 0;
  std::vector<RoundProgress> under_way;
  struct Planned {
    std::uint64_t done = 0;
    std::uint64_t runs = 0;
  };
  /// The chosen runs that studies planned, by variant.
  std::map<std::string, Planned> planned;
};

}  // namespace e2lab
