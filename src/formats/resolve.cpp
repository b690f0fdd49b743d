#include "src/formats/resolve.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "src/formats/board_list.hpp"
#include "src/formats/placements.hpp"
#include "src/puzzle/builtin.hpp"
#include "src/puzzle/score.hpp"
#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

template <class Cell>
int filled_cells(const std::vector<Cell>& cells, Cell empty = {}) {
  return static_cast<int>(std::ssize(cells) - std::ranges::count(cells, empty));
}

/// Names the piece in each cell. A pinned cell gets its own piece, and any other cell an unused
/// copy while there is one.
Board identify(const Puzzle& puzzle, const Edges& edges) {
  std::vector<std::pair<std::uint32_t, Code>> placements;
  placements.reserve(4 * edges.size());
  for (int code = 0; code < 4 * puzzle.grid.cells(); ++code)
    placements.emplace_back(packed(puzzle.sides(code)), code);
  std::ranges::sort(placements);
  Board board(edges.size(), no_piece);
  std::vector<bool> used(edges.size());
  for (const auto& [cell, code] : puzzle.pins) {
    if (edges[cell] != puzzle.sides(code)) continue;
    board[cell] = code;
    used[piece_of(code)] = true;
  }
  for (std::size_t cell = 0; cell < edges.size(); ++cell) {
    if (board[cell] != no_piece) continue;
    auto copy = std::ranges::lower_bound(placements, std::pair(packed(edges[cell]), Code{0}));
    for (; copy != placements.end() && copy->first == packed(edges[cell]); ++copy) {
      board[cell] = copy->second;
      if (!used[piece_of(copy->second)]) break;
    }
    if (board[cell] != no_piece) used[piece_of(board[cell])] = true;
  }
  return board;
}

/// Tries the colour order that the link names, then the others, and keeps the first that fits best.
/// `remark` then says why that is another one.
PlacedBoard fit_edges(const Document& document, const Puzzle& puzzle, std::string& remark) {
  const std::string named = document.motifs_order.empty() ? "default" : document.motifs_order;
  const Edges as_named = recoloured(document.edges, motif_map(named));
  PlacedBoard best{puzzle, identify(puzzle, as_named), as_named};
  const auto fits = [&] { return filled_cells(best.board, no_piece) == filled_cells(best.edges); };
  const auto attempt = [&](const Edges& edges, const std::string& why) {
    const Board board = fits() ? best.board : identify(puzzle, edges);
    if (filled_cells(board, no_piece) > filled_cells(best.board, no_piece))
      std::tie(best.board, best.edges, remark) = std::tie(board, edges, why);
  };
  if (fits()) return best;
  // The orders lead to the official colours, which a user's list of that set may number otherwise.
  const auto to_puzzle = match_colours(official_puzzle().pieces, puzzle.pieces);
  attempt(to_puzzle ? recoloured(as_named, *to_puzzle) : document.edges, "");
  for (const std::string& order : to_puzzle ? motif_orders : std::vector<std::string>{})
    attempt(recoloured(recoloured(document.edges, motif_map(order)), *to_puzzle),
            fmt::format("its colours are labelled as motifs_order {}, but the pieces fit the {} "
                        "order, which is used",
                        excerpt(named), order));
  if (const auto map = match_colours(document.edges, puzzle.pieces))
    attempt(recoloured(document.edges, *map),
            "its colours are numbered in another way, and were matched by the pieces");
  return best;
}

PlacedBoard own_pieces(const Document& document) {
  if (document.edges.empty())
    refuse("it holds piece numbers only; give the piece list with --puzzle");
  PlacedBoard placed{{document.name, document.grid, document.edges}, {}, document.edges, false};
  for (int cell = 0; cell < document.grid.cells(); ++cell)
    placed.board.push_back(document.edges[cell] == Sides{} ? no_piece : code_of(cell, 0));
  return placed;
}

/// `assumed` if nobody named the puzzle, which is then the official set.
PlacedBoard place_on(const Document& document, const Puzzle& puzzle, bool assumed,
                     const ReadOptions& options) {
  if (const Grid grid = document.grid; grid != Grid{} && grid != puzzle.grid) {
    if (assumed) return own_pieces(document);
    refuse("the board is {}x{}, but puzzle '{}' is {}x{}", grid.width, grid.height, puzzle.name,
           puzzle.grid.width, puzzle.grid.height);
  }
  const Board codes =
      document.placements ? read_placements(*document.placements, puzzle, options) : document.codes;
  if (document.edges.empty() && assumed)
    options.warn(
        "assumed the official catalogue's piece numbers; give the author's piece list with "
        "--puzzle");
  if (document.edges.empty() || document.edges == puzzle.edges(codes))
    return {puzzle, codes, puzzle.edges(codes)};
  std::string remark;
  PlacedBoard placed = fit_edges(document, puzzle, remark);
  // A damaged official board is still mostly official; another puzzle's board is hardly at all.
  if (assumed && 2 * filled_cells(placed.board, no_piece) < filled_cells(document.edges))
    return own_pieces(document);
  if (!remark.empty()) options.warn(remark);
  if (!codes.empty())
    options.warn(
        "its piece numbers do not give its board_edges in this catalogue; the edges are used");
  return placed;
}

}  // namespace

PlacedBoard place_board(Document document, const Puzzle* puzzle, const ReadOptions& options) {
  if (puzzle == nullptr && document.puzzle) puzzle = &*document.puzzle;
  // Codes count in the list that they came with, which may number the pieces in another way.
  if (document.puzzle && document.edges.empty() && !document.codes.empty() &&
      document.puzzle->pieces != puzzle->pieces)
    document.edges = document.puzzle->edges(std::exchange(document.codes, {}));
  if (!document.has_board())
    document.edges = document.puzzle->edges(document.puzzle->pinned_board());
  const Puzzle official{document.name, official_puzzle().grid, official_puzzle().pieces};
  const ReadOptions here = options.at(document.source);
  PlacedBoard placed = at_place(document.source, [&] {
    return place_on(document, puzzle != nullptr ? *puzzle : official, puzzle == nullptr, here);
  });
  const Grid grid = placed.puzzle.grid;
  for (const int cell : document.hints) {
    if (puzzle == nullptr && placed.board[cell] != no_piece)
      placed.puzzle.pins.push_back({cell, placed.board[cell]});
  }
  for (int cell = 0; cell < grid.cells(); ++cell) {
    if (placed.board[cell] == no_piece && placed.edges[cell] != Sides{})
      placed.problems.push_back(grid.describe(cell) + " holds a piece that is not in the set");
  }
  std::ranges::move(piece_problems(placed.puzzle, placed.board),
                    std::back_inserter(placed.problems));
  if (const int real = score(grid, placed.edges); document.claimed_score.value_or(real) != real)
    here.warn(fmt::format("it claims a score of {}, but scores {}", *document.claimed_score, real));
  return placed;
}

Board start_board(const Document& document, const Puzzle& puzzle, const ReadOptions& options) {
  PlacedBoard placed = place_board(document, &puzzle, options);
  if (filled_cells(placed.edges) == 0)
    refuse("{}: it places no piece{}", document.source,
           document.puzzle ? "; it is a puzzle, which goes with --puzzle" : "");
  for (const auto& [cell, code] : puzzle.pins) {
    if (placed.edges[cell] == Sides{}) placed.edges[cell] = puzzle.sides(code);
  }
  if (!placed.problems.empty())
    placed = place_board({document.source, document.name, puzzle.grid, {}, placed.edges}, &puzzle,
                         options);
  if (!placed.problems.empty()) {
    refuse("{}: it is no board of puzzle '{}': {}; choose its puzzle with --puzzle",
           document.source, puzzle.name, placed.problems.front());
  }
  return placed.board;
}

Puzzle puzzle_of(const Document& document, const ReadOptions& options) {
  const PlacementTable* table = document.placements.get();
  if (document.puzzle && (table == nullptr || std::ssize(table->entries) == table->length))
    return *document.puzzle;
  PlacedBoard placed = place_board(document, nullptr, options);
  const int cells = placed.puzzle.grid.cells();
  const bool partial = filled_cells(placed.edges) < cells;
  if (!placed.problems.empty()) refuse("{}: {}", document.source, placed.problems.front());
  if (partial && !placed.catalogued)
    refuse("{}: a partial board does not tell what its other pieces are", document.source);
  for (int cell = 0; partial && document.hints.empty() && cell < cells; ++cell) {
    if (placed.board[cell] != no_piece) placed.puzzle.pins.push_back({cell, placed.board[cell]});
  }
  return placed.puzzle;
}

Puzzle with_clues(Puzzle puzzle, const ReadOptions& options) {
  if (!options.clues) return puzzle;
  ReadOptions sized = options;
  sized.expected = puzzle.grid;
  const Document document = read_document(only_item(*options.clues, Wanted::boards), sized);
  const Board board = start_board(document, puzzle, sized);
  const Board pinned = puzzle.pinned_board();
  for (int cell = 0; cell < puzzle.grid.cells(); ++cell) {
    if (board[cell] != no_piece && pinned[cell] == no_piece)
      puzzle.pins.push_back({cell, board[cell]});
  }
  if (puzzle.pinned_board() != pinned) puzzle.name += '+' + document.name;
  return puzzle;
}

std::vector<Puzzle> load_puzzles(const std::string& argument, const ReadOptions& options) {
  if (auto builtin = builtin_puzzles(argument); !builtin.empty()) {
    for (Puzzle& puzzle : builtin) puzzle = with_clues(puzzle, options);
    return builtin;
  }
  std::error_code unusable_as_path;
  // A study puts its own folder in front of a name that is not built in.
  const bool name_like =
      argument != "-" && !is_literal(argument) && !std::filesystem::path(argument).has_extension();
  if (name_like && !std::filesystem::exists(argument, unusable_as_path))
    refuse_choice("puzzle or file", argument, builtin_puzzle_names());
  const Document document =
      read_document(only_item(read_argument(argument), Wanted::puzzles), options);
  return {with_clues(puzzle_of(document, options), options)};
}

}  // namespace e2lab
