#pragma once

#include "src/repair/accept/scores.hpp"
#include "src/search/context.hpp"

namespace e2lab {

// The rules that never keep a loss.

struct NotWorseAccept {
  static const OperatorInfo& info() {
    static OperatorInfo info{"not-worse", "keep a fill that loses nothing"};
    return info;
  }
  static bool accepts(Scores /*scores*/, int gain, Random& /*random*/) { return gain >= 0; }
};

struct StrictAccept {
  static const OperatorInfo& info() {
    static OperatorInfo info{"strict", "keep only a gain"};
    return info;
  }
  static bool accepts(Scores /*scores*/, int gain, Random& /*random*/) { return gain > 0; }
};

}  // namespace e2lab
