#pragma once

#include <span>

#include "src/search/context.hpp"

namespace e2lab {

/// Fills the empty cells row by row, each with the best fit among `pieces`. Of equal fits it takes
/// the first; with `random`, the first that draws a one, if any does.
void fill_greedily(const Context& context, Board& board, const std::vector<int>& pieces,
                   Random* random);

/// Reorders and turns `codes` at random, as the rules allow, for `cells` to take one each.
void deal_at_random(const Context& context, std::span<const int> cells, std::span<Code> codes,
                    Random& random);

}  // namespace e2lab
