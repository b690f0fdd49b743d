#pragma once

#include <string>
#include <vector>

#include "src/puzzle/puzzle.hpp"

// A piece's price, in nats, is added to the key of every state that has placed it. So a beam uses
// the dear pieces up early, and keeps a pool that still fits together at the end.

namespace e2lab {

inline constexpr std::string_view no_prices = "none";
/// The table in data/ for the official pieces, and `prices_by_colour` for any others.
inline constexpr std::string_view built_in_prices = "auto";

/// By piece: a price for each side that has one of three colours. They are the colour of the rim
/// and the two others whose sides lie on the fewest pieces, and so are soonest used up together.
/// All are 0 if the puzzle has no such three.
std::vector<double> prices_by_colour(const Puzzle& puzzle);

/// A hash of the set of pieces, a colon, and a letter or digit for each piece's price. It holds for
/// the same pieces in any order and rotation.
std::string prices_text(const std::vector<Sides>& pieces, const std::vector<double>& prices);

/// By piece, from such a text or one of the two words; empty for none. Refuses those of other
/// pieces.
std::vector<double> prices_of(const Puzzle& puzzle, std::string_view text);

}  // namespace e2lab
