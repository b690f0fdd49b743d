#pragma once

#include "src/repair/work_board.hpp"

namespace e2lab {

struct NoDestroy {
  static const OperatorInfo& info() {
    static OperatorInfo info{
        .name = "none", .about = "the start board is the result", .traits = {Trait::skips_loop}};
    return info;
  }
  template <class Lifting>
  static Lifting choose(WorkBoard& /*board*/, Random& /*random*/, Lifting lifting) {
    return lifting;
  }
};

}  // namespace e2lab
