#pragma once

#include "src/puzzle/puzzle.hpp"
#include "src/search/machine.hpp"

namespace e2lab {

/// Prices for the guided beam, as `prices_text`, learned from that many narrow beams;
/// docs/methods.md has the method. The machine's threads make no difference to them.
std::string learn_prices(const Machine& machine, const Puzzle& puzzle, int beams,
                         std::uint64_t seed);

}  // namespace e2lab
