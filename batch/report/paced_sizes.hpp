#pragma once

#include <algorithm>

#include "batch/record/catalog.hpp"
#include "batch/record/record.hpp"

namespace e2lab {

/// The packed size of a timed beam at each cell that it filled. Empty for any other search.
inline Tape paced_sizes(const Record& search, const VariantEntry& variant, const Puzzle& puzzle) {
  // By its text, as this release may not know all of the recipe.
  if (!variant.recipe.starts_with("start=guided(width=0,")) return {};
  const Board start = search.given.empty() ? puzzle.pinned_board() : search.given;
  const auto cells = std::ranges::count(start, no_piece);
  if (std::ssize(search.tape) < cells) return {};
  return {search.tape.begin(), search.tape.begin() + cells};
}

}  // namespace e2lab
