#pragma once

#include "src/formats/resolve.hpp"

namespace e2lab {

/// Of a file's boards, the one with the highest score, and it says which. A legal rim comes first,
/// and before that being a board of `named`.
Source best_board(const Source& source, const std::optional<Puzzle>& named,
                  const ReadOptions& options);

/// A user's board to build on, or the best of several, and its puzzle.
///
/// If none is `named`, the board tells it. With the official pieces, that is the first of
/// `official`, `official-centre` and `official-free` that the board keeps to; with others, its own
/// pieces. A link's hints are pins too.
std::pair<Puzzle, Board> read_start(const Source& source, const std::optional<Puzzle>& named,
                                    const ReadOptions& options);

/// One of a file's boards, and where it stands there.
struct StartBoard {
  std::string source;
  Puzzle puzzle;
  Board board;
};

/// Each board of a file, as `read_start` reads one, and legal. Of a file that gives each board its
/// puzzle, those of others than `named` are left out, with a warning.
std::vector<StartBoard> read_legal_starts(const Source& source, const std::optional<Puzzle>& named,
                                          const ReadOptions& options);

/// Refuses a board with a piece whose grey sides are not just those that face outward.
void require_legal_cells(const Puzzle& puzzle, const Board& board);

}  // namespace e2lab
