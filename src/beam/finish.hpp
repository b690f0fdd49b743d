#pragma once

#include <functional>
#include <span>
#include <vector>

#include "kernels/scramble.hpp"
#include "src/puzzle/puzzle.hpp"

namespace e2lab {

/// Branch and bound over the last cells of a board, under the legal rules. The bound counts the
/// sides that can find no partner of their colour.
class ExactFinish {
 public:
  static constexpr int most_cells = 32;

  /// `cells` are filled in that order. `give_up` is asked now and then, and spends all the nodes.
  ExactFinish(const Puzzle& puzzle, std::span<const int> cells, std::function<bool()> give_up);

  /// Fills `board`'s last cells with the fewest new breaks, if that is below `limit`, and returns
  /// how many; else `limit`. Each placement takes one of `nodes`; with none left it stops short.
  int complete(Board& board, int limit, std::int64_t& nodes);

 private:
  using Lanes = kernels::Wide;  // a bit for each rotation of each unused piece
  struct Cell {
    int cell;
    int outward;
    std::array<int, 4> neighbour;
    std::array<int, 4> later;  // the neighbour's depth, if it is filled after this cell; or -1
    Sides facing;              // grey where nothing is placed yet
  };
  /// Sides that must break: open ones beyond their colour's supply, and all that stay unpaired.
  struct Shortage {
    int open;
    int unpaired;
    [[nodiscard]] int breaks() const { return std::max(open, (unpaired + 1) / 2); }
  };

  void load(const Board& board);
  void move(Colour colour, int change, Shortage& shortage);
  void descend(std::size_t depth, int breaks, Lanes unused, Shortage shortage);
  void try_lane(std::size_t depth, int lane, int breaks, Lanes unused, Shortage shortage);

  const Puzzle& puzzle_;
  std::function<bool()> give_up_;
  std::vector<Cell> cells_;
  std::vector<int> pieces_;
  std::array<Sides, std::size_t{4} * most_cells> sides_{};
  std::array<std::array<Lanes, max_colour + 1>, 4> showing_{};
  std::array<Lanes, 16> shaped_{};
  std::array<int, max_colour + 1> surplus_{};  // unused sides less open ones
  std::array<int, most_cells> lanes_{};
  std::array<int, most_cells> best_lanes_{};
  int limit_ = 0;
  std::int64_t nodes_ = 0;
};

}  // namespace e2lab
