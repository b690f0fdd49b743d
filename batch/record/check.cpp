#include "batch/record/check.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "src/puzzle/score.hpp"

namespace e2lab {

std::string fault_of(const Record& record, const Puzzle& puzzle) {
  const Grid grid = puzzle.grid;
  const auto fits = [&](const Board& board, int least) {
    return std::ssize(board) == grid.cells() && std::ranges::all_of(board, [&](Code code) {
             return code >= least && code < 4 * grid.cells();
           });
  };
  if (!fits(record.board, 0) || !(record.given.empty() || fits(record.given, no_piece)))
    return "has a board of another puzzle";
  if (const int actual = score(grid, puzzle.edges(record.board)); actual != record.score)
    return fmt::format("claims {}, but its board scores {}", record.score, actual);
  const auto& events = record.events;
  if (events.empty() || events.front().score < 0 || events.back().score != record.score ||
      !std::ranges::is_sorted(events, {}, &Event::score))
    return "has events that do not rise to its score";
  const auto outside = [&](const RingResult& ring) {
    return ring.ring < 0 || ring.ring >= grid.rings();
  };
  if (std::ranges::any_of(record.rings, outside) ||
      (!record.rings.empty() && record.fits.size() != record.board.size()))
    return "has rings of another puzzle";
  return "";
}

}  // namespace e2lab
