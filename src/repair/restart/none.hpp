#pragma once

#include "src/repair/work_board.hpp"

namespace e2lab {

struct NoRestart {
  static const OperatorInfo& info() {
    static OperatorInfo info{"none", "carry on"};
    return info;
  }
  static void restart(WorkBoard& /*board*/, const Board& /*best*/, Random& /*random*/) {}

  static constexpr std::uint64_t patience = UINT64_MAX;
};

}  // namespace e2lab
