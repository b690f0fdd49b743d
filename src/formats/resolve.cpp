#include "src/formats/resolve.hpp"

#include <algorithm>
#include <filesystem>

#include "src/formats/colours.hpp"
#include "src/formats/placements.hpp"
#include "src/puzzle/builtin.hpp"
#include "src/puzzle/score.hpp"
#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

int filled_cells(const Edges& edges) {
  return static_cast<int>(std::ssize(edges) - std::ranges::count(edges, Sides{}));
}
int filled_cells(const Board& board) {
  return static_cast<int>(std::ssize(board) - std::ranges::count(board, no_piece));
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

struct Fit {
  PlacedBoard placed;
  std::string remark;
};

/// Tries the colour order that the link names, then the others, and keeps the first that fits best.
Fit fit_edges(const Document& document, const Puzzle& puzzle) {
  const std::string named = document.motifs_order.empty() ? "default" : document.motifs_order;
  Fit best{{puzzle}};
  const auto fits_wholly = [&](const Edges& edges, const std::string& remark) {
    Board board = identify(puzzle, edges);
    if (best.placed.board.empty() || filled_cells(board) > filled_cells(best.placed.board))
      best = {{puzzle, std::move(board), edges}, remark};
    return filled_cells(best.placed.board) == filled_cells(edges);
  };
  const bool known = std::ranges::count(motif_orders, named) > 0;
  if (known && fits_wholly(recoloured(document.edges, motif_map(named)), "")) return best;

  // The orders lead to the official colours, which a user's list of that set may number otherwise.
  const auto to_puzzle = match_colours(official_puzzle().pieces, puzzle.pieces);
  if (!to_puzzle && fits_wholly(document.edges, "")) return best;
  for (const std::string& order : to_puzzle ? motif_orders : std::vector<std::string>{}) {
    const std::string remark = motif_map(order) == motif_map(named) && known
                                   ? ""
                                   : fmt::format(
                                         "its colours are labelled as motifs_order {}, but the "
                                         "pieces fit the {} order, which is used",
                                         excerpt(named), order);
    if (fits_wholly(recoloured(recoloured(document.edges, motif_map(order)), *to_puzzle), remark))
      return best;
  }
  if (const auto map = match_colours(document.edges, puzzle.pieces)) {
    fits_wholly(recoloured(document.edges, *map),
                "its colours are numbered in another way, and were matched by the pieces");
  }
  return best;
}

PlacedBoard own_pieces(const Document& document) {
  PlacedBoard placed{{document.name, document.grid, document.edges}, {}, document.edges, false};
  for (int cell = 0; cell < document.grid.cells(); ++cell)
    placed.board.push_back(document.edges[cell] == Sides{} ? no_piece : code_of(cell, 0));
  return placed;
}

PlacedBoard place_on(const Document& document, const Puzzle& puzzle, bool assumed,
                     const ReadOptions& options) {
  if (!document.codes.empty()) {
    const Edges coded = puzzle.edges(document.codes);
    if (document.edges.empty() && assumed)
      options.warn(
          "assumed the official catalogue's piece numbers; give the author's piece list with "
          "--puzzle");
    if (document.edges.empty() || document.edges == coded) return {puzzle, document.codes, coded};
  }
  Fit fit = fit_edges(document, puzzle);
  // A damaged official board is still mostly official; another puzzle's board is hardly at all.
  if (assumed && 2 * filled_cells(fit.placed.board) < filled_cells(document.edges))
    return own_pieces(document);
  if (!fit.remark.empty()) options.warn(fit.remark);
  if (!document.codes.empty())
    options.warn(
        "its piece numbers do not give its board_edges in this catalogue; the edges are used");
  return std::move(fit.placed);
}

}  // namespace

PlacedBoard place_board(Document document, const Puzzle* puzzle, const ReadOptions& options) {
  if (document.placements) {
    const Puzzle pieces =
        puzzle != nullptr ? *puzzle : Puzzle{"", official_puzzle().grid, official_puzzle().pieces};
    document.grid = pieces.grid;
    document.codes = at_place(document.source, [&] {
      return read_placements(*document.placements, pieces, options.at(document.source));
    });
  }
  const Grid grid = document.grid;
  if (document.puzzle) {
    document.edges = document.puzzle->edges(document.puzzle->pinned_board());
    if (puzzle == nullptr) puzzle = &*document.puzzle;
  }
  const ReadOptions here = options.at(document.source);
  PlacedBoard placed;
  if (puzzle != nullptr) {
    if (puzzle->grid != grid) {
      refuse("{}: the board is {}x{}, but puzzle '{}' is {}x{}", document.source, grid.width,
             grid.height, puzzle->name, puzzle->grid.width, puzzle->grid.height);
    }
    placed = place_on(document, *puzzle, false, here);
  } else if (grid == official_puzzle().grid) {
    placed = place_on(document, {document.name, grid, official_puzzle().pieces}, true, here);
  } else if (document.edges.empty()) {
    refuse("{}: it holds piece numbers only; give the piece list with --puzzle", document.source);
  } else {
    placed = own_pieces(document);
  }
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
  if (const int actual = score(grid, placed.edges);
      document.claimed_score.value_or(actual) != actual) {
    here.warn(
        fmt::format("it claims a score of {}, but scores {}", *document.claimed_score, actual));
  }
  return placed;
}

Board start_board(const Document& document, const Puzzle& puzzle, const ReadOptions& options) {
  PlacedBoard placed = place_board(document, &puzzle, options);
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
  if (document.puzzle) return *document.puzzle;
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
  const Document document = read_document(*options.clues, sized);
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
  const bool name_like =
      argument != "-" && argument.find_first_of("./") == std::string::npos && !is_literal(argument);
  if (name_like && !std::filesystem::exists(argument, unusable_as_path))
    refuse_choice("puzzle or file", argument, builtin_puzzle_names());
  return {with_clues(puzzle_of(read_document(read_argument(argument), options), options), options)};
}

}  // namespace e2lab
