#include "batch/cli/keep_flags.hpp"

#include <algorithm>

#include "src/util/error.hpp"

namespace e2lab {

void KeepFlags::declare(Flags& flags) {
  flags.whole("--keep-rows", "N", rows_, 0, max_side, "Of --start, keep only the top N rows");
  flags.whole("--keep-last-rows", "N", last_rows_, 0, max_side,
              "Of --start, keep only the bottom N rows");
  flags.whole("--keep-rings", "N", rings_, 0, max_side / 2,
              "Of --start, keep only the outer N rings");
}

void KeepFlags::require_none() const {
  if (!settings().empty()) refuse("--keep-rows, --keep-last-rows and --keep-rings need --start");
}

Board KeepFlags::kept(Grid grid, const Board& whole, const std::string& source) const {
  if (std::max(rows_, last_rows_) > grid.height || rings_ > grid.rings())
    refuse("a --keep flag asks for more than the board's {} rows or {} rings", grid.height,
           grid.rings());
  const int most = std::max({rows_, last_rows_, rings_});
  Board board = whole;
  for (int cell = 0; most >= 0 && cell < grid.cells(); ++cell) {
    const int row = cell / grid.width;
    if (row >= rows_ && row < grid.height - last_rows_ && grid.ring_of(cell) >= rings_)
      board[cell] = no_piece;
  }
  const auto empty = std::ranges::count(board, no_piece);
  if (most > 0 && empty == grid.cells())
    refuse("{}: it has no piece in the part that is to be kept", source);
  if (most >= 0 && empty == 0)
    refuse(
        "the --keep flags keep all of the board's {} rows or {} rings, and leave nothing to search",
        grid.height, grid.rings());
  if (empty == 0)
    refuse(
        "the start board is full; say what stays with --keep-rows, --keep-last-rows or "
        "--keep-rings");
  return board;
}

std::vector<Setting> KeepFlags::settings() const {
  std::vector<Setting> given;
  for (const auto& [name, count] :
       {std::pair("keep-rows", rows_), {"keep-last-rows", last_rows_}, {"keep-rings", rings_}}) {
    if (count >= 0) given.emplace_back(name, std::to_string(count));
  }
  return given;
}

}  // namespace e2lab
