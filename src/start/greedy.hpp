#pragma once

#include "src/search/context.hpp"

namespace e2lab {

struct GreedyStart {
  static const OperatorInfo& info() {
    static OperatorInfo info{"greedy", "row by row, each cell with its best fit"};
    return info;
  }

  static Opening open(const Context& context) {
    return complete(context, context.puzzle.pinned_board());
  }

  /// Fills the empty cells of `board`, offering `pieces` in their order.
  static Opening complete(const Context& context, Board board, const std::vector<int>& pieces) {
    Random random = context.stream(Axis::start);
    fill_greedily(context, board, pieces, &random);
    return {std::move(board)};
  }
  static Opening complete(const Context& context, const Board& board) {
    return complete(context, board, context.puzzle.unused_pieces(board));
  }
};

}  // namespace e2lab
