#pragma once

#include "src/start/board.hpp"
#include "src/start/cas.hpp"
#include "src/start/dfs.hpp"
#include "src/start/exact.hpp"
#include "src/start/frame.hpp"
#include "src/start/greedy.hpp"
#include "src/start/guided.hpp"
#include "src/start/random.hpp"
#include "src/start/rare.hpp"

namespace e2lab {

/// The start axis: the board that the loop begins from. Each has `Opening open(Context&)`.
using Start = std::variant<GreedyStart, RandomStart, RareStart, DfsStart, BoardStart, FrameStart,
                           CasStart, GuidedStart, ExactStart>;

}  // namespace e2lab
