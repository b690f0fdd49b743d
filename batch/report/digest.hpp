#pragma once

#include <deque>
#include <set>

#include "batch/record/run_filter.hpp"
#include "batch/report/arm.hpp"
#include "batch/store/reader.hpp"
#include "batch/store/round_file.hpp"

namespace e2lab {

/// One search of a `solve`.
struct SolveSearch {
  std::string variant;
  std::int64_t seed = 0;
  std::size_t width = 0;  ///< the median of its cells'; 0 for the exact search
  double seconds = 0;
  int score = 0;
  RowPlace place;
};

/// The runs that may stand side by side. All else in a report is said of one cohort.
struct Cohort {
  enum class Kind : std::uint8_t { study, solve, hunt, polish };

  /// Puzzles are alike if they agree in all of this. Any other kind than a study has only one.
  struct Key {
    Kind kind = Kind::study;
    std::string rules;
    int width = 0;
    int height = 0;
    bool official = false;
    int colours = 0;
    int pins = 0;
    bool framed = false;
    int puzzle = -1;

    auto operator<=>(const Key&) const = default;
  };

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
  std::vector<SolveSearch> searches;
  /// The first frames, by seed, puzzle and number, with each variant's board.
  std::map<std::tuple<std::int64_t, int, int, std::uint64_t>, std::map<std::string, Board>>
      frame_boards;
  bool frames_left_out = false;
};

inline std::string_view name_of(Cohort::Kind kind) {
  return std::array{"study", "solve", "hunt", "polish"}[static_cast<std::size_t>(kind)];
}

using Readers = std::deque<StoreReader>;

/// Results files, read once and taken as one.
struct Digest {
  /// Of the runs that are `chosen`. Boards are kept for the first `frames` frames of each cohort.
  Digest(Readers& readers, const RunFilter& chosen, std::size_t frames);

  /// "corners-00 and 9 like puzzles, legal rules".
  [[nodiscard]] std::string title(const Cohort& cohort) const;
  /// The command that gives a stored run's board again.
  [[nodiscard]] std::string replay_command(RowPlace place) const;

  std::vector<std::string> files;
  std::vector<Puzzle> puzzles;
  /// A name that has several revisions, or several definitions among the files, says which it is.
  std::vector<VariantEntry> variants;
  std::vector<Launch> launches;
  std::vector<Cohort> cohorts;
  std::uint64_t runs = 0;
  std::vector<RoundProgress> under_way;
  /// The chosen runs that a study planned and no file has, by variant.
  std::map<std::string, std::uint64_t> missing;
};

}  // namespace e2lab
