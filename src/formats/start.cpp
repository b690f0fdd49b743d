#include "src/formats/start.hpp"

#include <algorithm>
#include <map>

#include "src/formats/board_list.hpp"
#include "src/puzzle/builtin.hpp"
#include "src/puzzle/score.hpp"
#include "src/util/error.hpp"

namespace e2lab {
namespace {

bool can_take_pins(const Puzzle& puzzle, Board board) {
  for (const auto& [cell, code] : puzzle.pins) {
    if (board[cell] == no_piece) board[cell] = code;
  }
  return piece_problems(puzzle, board).empty();
}

Puzzle official_puzzle_of(const Document& document, const ReadOptions& options) {
  Puzzle puzzle = builtin_puzzles("official-free").front();
  const Board board = start_board(document, puzzle, options);
  for (const char* name : {"official-centre", "official"}) {
    if (const Puzzle pinned = builtin_puzzles(name).front(); can_take_pins(pinned, board))
      puzzle = pinned;
  }
  const Board clues = puzzle.pinned_board();
  for (const int cell : document.hints) {
    if (clues[cell] == no_piece) puzzle.pins.push_back({cell, board[cell]});
  }
  if (puzzle.pinned_board() != clues) puzzle.name += "+hints";
  for (const Puzzle& instance : builtin_puzzles("corners")) {
    if (instance.pinned_board() == puzzle.pinned_board()) puzzle = instance;
  }
  const bool adds_pins =
      std::ranges::any_of(puzzle.pins, [&](const Pin& pin) { return board[pin.cell] == no_piece; });
  if (adds_pins || clues != official_puzzle().pinned_board())
    options.at(document.source)
        .warn(fmt::format("took it as a board of {}; --puzzle settles it", puzzle.name));
  return puzzle;
}

/// The pieces and the pins that a puzzle shows, however it numbers and turns its pieces.
std::tuple<int, std::vector<Sides>, Edges> unnumbered(const Puzzle& puzzle) {
  std::vector<Sides> pieces;
  std::ranges::transform(puzzle.pieces, std::back_inserter(pieces), smallest_turn);
  std::ranges::sort(pieces);
  return {puzzle.grid.width, pieces, puzzle.edges(puzzle.pinned_board())};
}

}  // namespace

Source best_board(const Source& source, const std::optional<Puzzle>& named,
                  const ReadOptions& options) {
  const std::vector<Source> boards = split_boards(source);
  if (boards.size() == 1) return boards[0];
  const Source* best = nullptr;
  std::tuple<bool, bool, int> best_rank;
  for (const Source& board : boards) {
    const Document document = read_document(board, {.expected = named ? named->grid : Grid{}});
    if (named && document.grid != named->grid && document.grid != Grid{}) continue;
    const PlacedBoard placed = place_board(document, named ? &*named : nullptr, {});
    const Grid grid = placed.puzzle.grid;
    const bool unfinished = source.lines_are_rows && std::ranges::count(placed.board, no_piece) > 0;
    const std::tuple rank(placed.problems.empty() && !unfinished,
                          rim_faults(grid, placed.edges) == 0, score(grid, placed.edges));
    if (best == nullptr || rank > best_rank) std::tie(best, best_rank) = std::pair(&board, rank);
  }
  if (best == nullptr) return boards[0];  // whose refusal then says why
  options.warn(fmt::format("{}: took this board, the best of {}", best->name, boards.size()));
  return *best;
}

std::pair<Puzzle, Board> read_start(const Source& source, const std::optional<Puzzle>& named,
                                    const ReadOptions& options) {
  ReadOptions sized = options;
  if (named) sized.expected = named->grid;
  Document document = read_document(best_board(source, named, options), sized);
  const auto implied = [&] {
    if (document.puzzle && document.has_board() && !document.puzzle->name.empty())
      return *document.puzzle;
    const PlacedBoard placed = place_board(document, nullptr, options);
    if (is_official(placed.puzzle)) return official_puzzle_of(document, options);
    if (!placed.catalogued && std::ranges::count(placed.board, no_piece) > 0)
      refuse("{}: a partial board does not tell what its other pieces are; give them with --puzzle",
             document.source);
    if (!placed.catalogued) document.codes.clear();  // they count in a list that is not at hand
    return placed.puzzle;
  };
  const Puzzle puzzle = named ? *named : with_clues(implied(), options);
  return {puzzle, start_board(document, puzzle, sized)};
}

std::vector<StartBoard> read_legal_starts(const Source& source, const std::optional<Puzzle>& named,
                                          const ReadOptions& options) {
  std::vector<Source> boards = split_boards(source);
  const auto is_of_another = [&](const Source& board) {
    const std::optional<Puzzle> own = read_document(board, {.expected = named->grid}).puzzle;
    return own && own->fingerprint() != named->fingerprint();
  };
  if (named && boards.size() > 1 && !std::ranges::all_of(boards, is_of_another)) {
    if (const std::size_t others = std::erase_if(boards, is_of_another))
      options.warn(fmt::format("{}: left out {} of other puzzles than {}", source.name,
                               counted(others, "board"), named->name));
  }
  std::vector<StartBoard> starts;
  std::map<std::tuple<int, std::vector<Sides>, Edges>, Puzzle> seen;
  for (const Source& board : boards) {
    StartBoard& start = starts.emplace_back(StartBoard{board.name});
    std::tie(start.puzzle, start.board) = read_start(board, named, options);
    // Without a piece list, each board numbers the pieces as they lie. The first stands for all.
    const Puzzle& first =
        named ? start.puzzle
              : seen.try_emplace(unnumbered(start.puzzle), start.puzzle).first->second;
    if (first.fingerprint() != start.puzzle.fingerprint()) {
      start.board = start_board(
          {.source = board.name, .grid = first.grid, .edges = start.puzzle.edges(start.board)},
          first, options);
      start.puzzle = first;
    }
    at_place(board.name, [&] {
      start.puzzle.require_legal_rim();
      require_legal_cells(start.puzzle, start.board);
    });
  }
  return starts;
}

void require_legal_cells(const Puzzle& puzzle, const Board& board) {
  for (int cell = 0; cell < puzzle.grid.cells(); ++cell) {
    if (board[cell] == no_piece || puzzle.allows(Rules::legal, cell, board[cell])) continue;
    refuse(
        "{} is not legal: grey sides, and no others, must face outward. The repair loop takes such "
        "a board with --rules study",
        puzzle.grid.describe(cell));
  }
}

}  // namespace e2lab
