#pragma once

namespace e2lab {

/// Where a run stands before a fill.
struct Scores {
  int now;
  int best;
};

}  // namespace e2lab
