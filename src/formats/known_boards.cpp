#include "src/formats/known_boards.hpp"

#include <algorithm>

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

std::uint64_t cell_key(const Edges& edges, std::uint64_t cell) {
  return cell << 32U | packed(edges[cell]);
}

}  // namespace

int cells_apart(const Edges& one, const Edges& other) {
  int cells = 0;
  for (std::size_t cell = 0; cell < one.size(); ++cell)
    cells += packed(one[cell]) != packed(other[cell]) ? 1 : 0;
  return cells;
}

const KnownBoards::Known& KnownBoards::placed_for(Puzzle puzzle) {
  puzzle.pins.clear();  // a board that keeps other pins is still known
  if (const auto found = by_pieces_.find(puzzle.fingerprint()); found != by_pieces_.end())
    return found->second;
  options_.expected = puzzle.grid;
  Known known;
  for (const Document& document : read_(puzzle.grid)) {
    if (!document.has_board()) refuse("{}: it is a puzzle, and holds no board", document.source);
    if (document.grid != puzzle.grid && document.grid != Grid{}) continue;
    known.boards.emplace_back(document.source, place_board(document, &puzzle, options_));
    const Edges& edges = known.boards.back().second.edges;
    known.first_with.emplace(edges, known.boards.size() - 1);
    for (std::size_t cell = 0; cell < edges.size(); ++cell)
      known.showing[cell_key(edges, cell)].push_back(known.boards.size() - 1);
  }
  return by_pieces_[puzzle.fingerprint()] = std::move(known);
}

std::optional<KnownBoards::Nearest> KnownBoards::nearest(const Puzzle& puzzle, const Edges& edges) {
  const Known& known = placed_for(puzzle);
  if (known.boards.empty()) return std::nullopt;
  const auto found = [&](std::size_t board, int distance) {
    return Nearest{&known.boards[board].first, &known.boards[board].second, distance};
  };
  if (const auto same = known.first_with.find(edges); same != known.first_with.end())
    return found(same->second, 0);
  const auto cells_alike = [&](const Edges& own) {
    std::vector<int> cells(known.boards.size());
    for (std::size_t cell = 0; cell < own.size(); ++cell) {
      const auto boards = known.showing.find(cell_key(own, cell));
      if (boards == known.showing.end()) continue;
      for (const std::uint32_t board : boards->second) ++cells[board];
    }
    return cells;
  };
  const int all = puzzle.grid.cells();
  std::vector<int> alike = cells_alike(edges);
  for (const Edges& turn : whole_turns(puzzle.grid, edges)) {
    std::ranges::transform(alike, cells_alike(turn), alike.begin(), [&](int most, int turned) {
      return 2 * turned > all ? std::max(most, turned) : most;
    });
  }
  const auto most = std::ranges::max_element(alike);
  return found(most - alike.begin(), all - *most);
}

}  // namespace e2lab
