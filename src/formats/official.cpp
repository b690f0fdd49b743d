#include "src/formats/official.hpp"

#include "src/formats/colours.hpp"
#include "src/puzzle/builtin.hpp"

namespace e2lab {

bool is_official(const Puzzle& puzzle) {
  return match_colours(puzzle.pieces, official_puzzle().pieces).has_value();
}

Edges official_clues(const Puzzle& puzzle) {
  const Puzzle& official = official_puzzle();
  const auto map = match_colours(official.pieces, puzzle.pieces);
  if (!map || puzzle.grid != official.grid) return Edges(puzzle.grid.cells());
  return recoloured(official.edges(official.pinned_board()), *map);
}

int clues_held(const Puzzle& puzzle, const Edges& edges) {
  const Edges clues = official_clues(puzzle);
  int held = 0;
  for (std::size_t cell = 0; cell < clues.size(); ++cell)
    held += clues[cell] != Sides{} && edges[cell] == clues[cell] ? 1 : 0;
  return held;
}

}  // namespace e2lab
