#pragma once

#include "src/search/context.hpp"

namespace e2lab {

struct NotWorseAccept {
  static const OperatorInfo& info() {
    static OperatorInfo info{"not-worse", "keep a fill that loses nothing"};
    return info;
  }
  static bool accepts(int /*score*/, int gain, Random& /*random*/) { return gain >= 0; }
};

}  // namespace e2lab
