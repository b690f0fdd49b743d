#include "src/puzzle/generate.hpp"

#include <algorithm>
#include <numeric>

#include "src/puzzle/score.hpp"
#include "src/util/error.hpp"
#include "src/util/random.hpp"

namespace e2lab {
namespace {

Edges colour_seams(Grid grid, int colours, Random& random) {
  std::array<std::vector<Seam>, 2> seams;  // inside the frame, and the rest
  for (int cell = 0; cell < grid.cells(); ++cell) {
    for (const int side : {1, 2}) {
      const int other = grid.neighbour(cell, side);
      if (other >= 0)
        seams[grid.ring_of(cell) + grid.ring_of(other) == 0 ? 0 : 1].push_back({cell, side});
    }
  }
  const int frame_colours = seams[1].empty() ? colours : std::max(1, colours * 5 / 22);
  const std::array count = {frame_colours, std::max(1, colours - frame_colours)};
  const std::array first = {1, colours + 1 - count[1]};
  Edges edges(grid.cells());
  for (int kind = 0; kind < 2; ++kind) {
    random.shuffle(seams[kind]);
    for (int i = 0; i < std::ssize(seams[kind]); ++i) {
      const auto [cell, side] = seams[kind][i];
      edges[cell][side] = edges[grid.neighbour(cell, side)][opposite(side)] =
          first[kind] + i % count[kind];
    }
  }
  return edges;
}

}  // namespace

int usual_colours(Grid grid) { return std::clamp((grid.width + grid.height) * 11 / 16, 2, 22); }

SolvedPuzzle generate_puzzle(Grid grid, int colours, int pins, std::uint64_t seed) {
  grid.validate();
  if (pins > grid.cells()) refuse("{} pins do not fit on {} cells", pins, grid.cells());
  Random random(seed);
  const Edges edges = colour_seams(grid, colours, random);
  std::vector<int> cells(grid.cells());
  std::iota(cells.begin(), cells.end(), 0);
  random.shuffle(cells);

  // Whatever makes another puzzle makes another name.
  std::string name = fmt::format("generated-{}x{}-{}", grid.width, grid.height, seed);
  if (colours != usual_colours(grid)) name += fmt::format("-colours{}", colours);
  if (pins > 0) name += fmt::format("-pins{}", pins);
  SolvedPuzzle made{{name, grid}, Board(grid.cells())};
  for (int piece = 0; piece < grid.cells(); ++piece) {
    const int turns = random.below(4);
    made.puzzle.pieces.push_back(turned(edges[cells[piece]], -turns));
    made.solution[cells[piece]] = code_of(piece, turns);
  }
  random.shuffle(cells);
  for (int i = 0; i < pins; ++i) made.puzzle.pins.push_back({cells[i], made.solution[cells[i]]});
  return made;
}

}  // namespace e2lab
