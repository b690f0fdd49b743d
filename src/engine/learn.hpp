#pragma once

#include "src/puzzle/puzzle.hpp"
#include "src/search/machine.hpp"

namespace e2lab {

/// A colour of the rim and two others: those whose sides lie on the fewest pieces, and so are
/// soonest used up together. None if the puzzle has no such three.
std::vector<Colour> colours_to_use_up(const Puzzle& puzzle);

/// Prices for the guided beam, as `prices_text`, learned from that many narrow beams;
/// docs/methods.md has the method. The machine's threads make no difference to them.
std::string learn_prices(const Machine& machine, const Puzzle& puzzle, int beams,
                         std::uint64_t seed);

}  // namespace e2lab
