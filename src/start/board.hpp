#pragma once

#include "src/start/greedy.hpp"

namespace e2lab {

struct BoardStart {
  static const OperatorInfo& info() {
    static OperatorInfo info{.name = "board",
                             .about = "your own board, its empty cells filled greedily",
                             .traits = {Trait::builds_on_given, Trait::needs_given}};
    return info;
  }

  static Opening open(const Context& context) {
    return GreedyStart::complete(context, context.given_or_pins());
  }
};

}  // namespace e2lab
