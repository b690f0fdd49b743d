#pragma once

#include "src/repair/restart/kick.hpp"
#include "src/repair/restart/none.hpp"
#include "src/repair/restart/revert.hpp"

namespace e2lab {

/// The restart axis: what happens after `patience` iterations without a new best. Each has that
/// member, and `void restart(WorkBoard&, const Board& best, Random&)`.
using Restart = std::variant<NoRestart, KickRestart, RevertRestart>;

}  // namespace e2lab
