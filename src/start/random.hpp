#pragma once

#include "src/search/context.hpp"

namespace e2lab {

struct RandomStart {
  static const OperatorInfo& info() {
    static OperatorInfo info{"random", "the pieces shuffled and turned"};
    return info;
  }

  static Opening open(const Context& context) {
    Board board = context.puzzle.pinned_board();
    std::vector<int> cells;
    std::vector<Code> codes;
    for (int cell = 0; cell < std::ssize(board); ++cell) {
      if (board[cell] == no_piece) cells.push_back(cell);
    }
    for (const int piece : context.puzzle.unused_pieces(board)) codes.push_back(code_of(piece, 0));
    Random random = context.stream(Axis::start);
    deal_at_random(context, cells, codes, random);
    for (std::size_t i = 0; i < cells.size(); ++i) board[cells[i]] = codes[i];
    return {std::move(board)};
  }
};

}  // namespace e2lab
