#pragma once

#include "batch/plan/frames.hpp"
#include "batch/plan/study.hpp"
#include "batch/record/job.hpp"

namespace e2lab {

/// Refuses a target that is above the perfect score of every puzzle.
void require_reachable(int target, std::span<const Puzzle> puzzles);

/// A study with its files read and every combination checked, so that no run can be refused
/// for its definition.
class Plan {
 public:
  /// `forced` overrides every budget of the study.
  Plan(const Study& study, const Budget& forced, const ReadOptions& options);
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  [[nodiscard]] const RunSpace& space() const { return space_; }
  [[nodiscard]] const std::vector<Variant>& variants() const { return variants_; }
  [[nodiscard]] const std::vector<Puzzle>& puzzles() const { return puzzles_; }
  /// The puzzles and variants, as a results file keeps them.
  [[nodiscard]] Catalog catalog() const;

  /// Frames are found on demand, so only one thread may call this at a time.
  Job job(const RunSpace::Point& point);

 private:
  [[nodiscard]] VariantEntry entry(std::size_t variant) const;
  void add_puzzle(const Puzzle& puzzle);
  void add_frames(const Study& study, const ReadOptions& options);
  void check(const Variant& variant, const std::vector<Rules>& rules) const;
  [[nodiscard]] std::vector<Board> read_starts(const Variant& variant,
                                               const std::vector<Rules>& rules,
                                               const ReadOptions& options) const;

  RunSpace space_;
  std::vector<Variant> variants_;
  std::vector<Puzzle> puzzles_;
  std::vector<std::vector<Board>> starts_;  // by variant, then puzzle; empty without a user's board
  std::vector<FrameList> listed_frames_;    // by puzzle
  std::vector<SeededFrames> seeded_frames_;
};

}  // namespace e2lab
