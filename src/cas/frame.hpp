#pragma once

#include <unordered_set>
#include <vector>

#include "src/puzzle/puzzle.hpp"
#include "src/util/random.hpp"

namespace e2lab {

/// The outer ring of `board`, with the puzzle's pins. Refuses an imperfect frame, naming the cell.
Board frame_of(const Puzzle& puzzle, const Board& board);

/// Finds perfect frames by seeded depth-first search with restarts.
class FrameSearch {
 public:
  FrameSearch(const Puzzle& puzzle, Random random);

  /// A frame, with the pins, that no earlier call returned. Refuses when it can find none.
  Board next();

 private:
  enum class Verdict : std::uint8_t { found, exhausted, cut_off };
  struct Cell {
    int cell;
    int outward;
    int entry_side;             // toward the cell before it in the walk
    std::array<int, 4> facing;  // the ring's cells that are filled by its turn, or -1
  };

  void plan_walk(const std::vector<int>& order);
  /// False if it gave up.
  bool search_with_restarts();
  void find_any();
  Verdict descend(std::size_t depth);
  std::vector<Code>& candidates(int outward, int side, Colour colour);

  const Puzzle& puzzle_;
  Random random_;
  std::vector<Cell> cells_;
  std::vector<Sides> sides_;  // by code
  std::vector<std::vector<Code>> candidates_;
  std::vector<std::uint8_t> used_;
  Board board_;
  std::int64_t nodes_left_ = 0;
  bool crosswise_ = false;
  std::unordered_set<std::uint64_t> seen_;
};

}  // namespace e2lab
