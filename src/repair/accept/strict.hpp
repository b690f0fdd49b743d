#pragma once

#include "src/search/context.hpp"

namespace e2lab {

struct StrictAccept {
  static const OperatorInfo& info() {
    static OperatorInfo info{"strict", "keep only a gain"};
    return info;
  }
  static bool accepts(int /*score*/, int gain, Random& /*random*/) { return gain > 0; }
};

}  // namespace e2lab
