#pragma once

#include "src/repair/work_board.hpp"

namespace e2lab {

struct NoDestroy {
  static const OperatorInfo& info() {
    static OperatorInfo info{
        .name = "none", .about = "the start board is the result", .traits = {Trait::skips_loop}};
    return info;
  }
  static Urn urn(WorkBoard& /*board*/, Random& /*random*/) { return listed_urn(nullptr, 0); }
};

}  // namespace e2lab
