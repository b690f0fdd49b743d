#pragma once

#include <map>
#include <vector>

#include "kernels/kernels.hpp"
#include "src/puzzle/puzzle.hpp"

namespace e2lab {

/// break-1: one depth-first descent in row order, which may break a seam once it is deep enough.
/// docs/methods.md has the definition.
class BreakOneSearch {
 public:
  BreakOneSearch(const Puzzle& puzzle, Rules rules, const kernels::Kernels& kernels);

  /// Makes up to that many more placements. False once the tree is exhausted or the board perfect.
  bool search(std::uint64_t nodes);

  /// The first partial board with the highest score.
  [[nodiscard]] const Board& best_board() const { return best_board_; }
  [[nodiscard]] int deepest() const { return deepest_; }

 private:
  /// Cells with the same rim and the same pins beside them have the same candidate lists.
  struct Surroundings {
    int outward;
    int placed;  // a bit for each side that faces a piece when the cell's turn comes
    Sides pinned;
    auto operator<=>(const Surroundings&) const = default;
  };
  struct Level {
    int cell;
    std::array<int, 4> neighbour;  // the spare cell beyond the rim
    int allowance;
    Surroundings surroundings;
    kernels::ListSpan* lists;
    std::uint32_t* next;  // the entries left to try; the one before is on the board
    std::uint32_t* end;
  };

  void describe_levels();
  [[nodiscard]] int rate(const Surroundings& around, const Sides& facing, int mode, int code) const;
  kernels::ListSpan build_list(const Surroundings& around, Colour up, Colour left, int mode);
  void enter(Level& level, std::uint32_t* room);
  void mark_break(const Level& level, std::uint32_t entry, int change);

  const Puzzle& puzzle_;
  Rules rules_;
  const kernels::Kernels& kernels_;
  int colours_;
  std::vector<Sides> sides_;  // by code
  std::vector<Level> levels_;
  std::map<Surroundings, std::vector<kernels::ListSpan>> lists_;
  std::vector<std::uint32_t> entries_;
  std::vector<std::uint32_t> stack_;

  Board board_;
  Edges shown_;
  std::vector<int> has_break_;
  std::array<std::uint32_t, kernels::max_cells / 32> used_{};
  std::size_t level_ = 0;
  int score_;
  int breaks_ = 0;

  Board best_board_;
  int best_score_;
  int deepest_;
};

}  // namespace e2lab
