#pragma once

#include "src/repair/work_board.hpp"

namespace e2lab {

struct RevertRestart {
  static const OperatorInfo& info() {
    static OperatorInfo info{"revert", "go back to the best board", {patience_parameter()}};
    return info;
  }
  explicit RevertRestart(const Choice& choice) : patience(choice.whole("patience")) {}
  static void restart(WorkBoard& board, const Board& best, Random& /*random*/) { board.load(best); }

  std::uint64_t patience;
};

}  // namespace e2lab
