#pragma once

#include "src/formats/resolve.hpp"

namespace e2lab {

/// What the canonical scorer says of a user's board.
struct Verdict {
  explicit Verdict(const PlacedBoard& board);
  /// "score 437 of 480, legal".
  [[nodiscard]] std::string headline() const;

  Grid grid;
  int points;
  int placed;
  int faults;
  int clues;
  std::vector<std::string> problems;
  bool legal = false;
};

}  // namespace e2lab
