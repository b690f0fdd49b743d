#pragma once

#include <algorithm>

#include "src/start/greedy.hpp"

namespace e2lab {

struct RareStart {
  static const OperatorInfo& info() {
    static OperatorInfo info{"greedy-rare", "greedy, offering pieces with rare colours first"};
    return info;
  }

  static Opening open(const Context& context) {
    const Puzzle& puzzle = context.puzzle;
    const std::array count = sides_by_colour(puzzle.pieces);
    const Board board = puzzle.pinned_board();
    std::vector<int> pieces = puzzle.unused_pieces(board);
    std::ranges::stable_sort(pieces, std::greater{}, [&](int piece) {
      int rarity = 0;
      for (const Colour colour : puzzle.pieces[piece])
        rarity += colour == grey ? 0 : 1000 - count[colour];
      return rarity;
    });
    return GreedyStart::complete(context, board, pieces);
  }
};

}  // namespace e2lab
