#include "src/formats/known_boards.hpp"

#include "src/formats/board_list.hpp"
#include "src/util/error.hpp"

namespace e2lab {
namespace {

/// The board after each turn that leaves its shape as it is.
std::vector<Edges> whole_turns(Grid grid, const Edges& edges) {
  const Puzzle own{"", grid, edges};
  Board board(edges.size());
  for (int cell = 0; cell < grid.cells(); ++cell) board[cell] = code_of(cell, 0);
  std::vector<Edges> turns;
  for (int quarters = 1; quarters < 4; ++quarters) {
    if (quarters == 2 || grid.width == grid.height)
      turns.push_back(own.edges(turned_board(grid, board, quarters)));
  }
  return turns;
}

int cells_apart(const Edges& one, const Edges& other) {
  int cells = 0;
  for (std::size_t cell = 0; cell < one.size(); ++cell)
    cells += packed(one[cell]) != packed(other[cell]) ? 1 : 0;
  return cells;
}

}  // namespace

KnownBoards::KnownBoards(const Source& file, ReadOptions options)
    : options_(std::move(options)), sources_(split_boards(file)) {}

const std::vector<KnownBoards::Known>& KnownBoards::placed_for(Puzzle puzzle) {
  puzzle.pins.clear();  // a board that keeps other pins is still known
  if (const auto found = by_pieces_.find(puzzle.fingerprint()); found != by_pieces_.end())
    return found->second;
  options_.expected = puzzle.grid;
  std::vector<Known> known;
  for (const Source& source : sources_) {
    const Document document = read_document(source, options_);
    if (!document.has_board()) refuse("{}: it is a puzzle, and holds no board", source.name);
    if (document.grid == puzzle.grid || document.grid == Grid{})
      known.push_back({&source.name, place_board(document, &puzzle, options_)});
  }
  return by_pieces_[puzzle.fingerprint()] = std::move(known);
}

std::optional<KnownBoards::Nearest> KnownBoards::nearest(const Puzzle& puzzle, const Edges& edges) {
  const Grid grid = puzzle.grid;
  const std::vector<Edges> turns = whole_turns(grid, edges);
  std::optional<Nearest> best;
  for (const Known& known : placed_for(puzzle)) {
    int distance = cells_apart(edges, known.placed.edges);
    for (const Edges& turn : turns) {
      const int apart = cells_apart(turn, known.placed.edges);
      if (2 * apart < grid.cells()) distance = std::min(distance, apart);
    }
    if (!best || distance < best->distance) best = {known.source, &known.placed, distance};
  }
  return best;
}

}  // namespace e2lab
