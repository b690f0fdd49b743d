#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "src/puzzle/puzzle.hpp"
#include "src/search/clock.hpp"

namespace e2lab {

/// How much a run may do, and when it may stop early. Zero means not set.
struct Budget {
  std::uint64_t iterations = 0;
  double seconds = 0;
  int target = 0;           ///< stop at this score
  std::uint64_t stall = 0;  ///< stop after this many iterations without a new best

  /// In place of `target`, for puzzles of many sizes: this percentage of a perfect score, less
  /// `target_less`.
  double target_percent = 0;
  int target_less = 0;

  /// Takes "440", "max", "max-3" or "95%", and refuses anything else.
  void set_target(std::string_view text);
  /// Either target as a score; 0 for none.
  [[nodiscard]] int target_on(Grid grid) const;
  [[nodiscard]] bool timed() const { return seconds > 0; }
  /// "100000 iterations, target 440".
  [[nodiscard]] std::string text() const;
  bool operator==(const Budget&) const = default;
};

/// With a recipe, all that fixes a run's board.
struct RunSpec {
  const Puzzle* puzzle = nullptr;
  Rules rules = Rules::legal;
  Budget budget;
  std::uint64_t seed = 1;
  int frame = -1;              ///< the given frame's number, or -1
  Board given;                 ///< a frame or a user's board; empty for none
  std::optional<Tape> replay;  ///< the decisions of a timed run that is being repeated
  /// Someone waits for its board. So its seconds are wall time, and at a stop it finishes at once
  /// with a weaker board. Any other run counts processor time, and a stop ends it without one.
  bool anytime = false;
  Checkpoint* checkpoint = nullptr;  ///< where a long run saves its progress
};

}  // namespace e2lab
