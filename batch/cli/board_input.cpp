#include "batch/cli/board_input.hpp"

#include "src/puzzle/builtin.hpp"
#include "src/util/error.hpp"

namespace e2lab {
namespace {

Puzzle one_puzzle(const std::string& name, const ReadOptions& options) {
  const std::vector<Puzzle> puzzles = load_puzzles(name, options);
  if (puzzles.size() > 1)
    refuse("'{}' stands for {} puzzles; name one, such as {}", name, puzzles.size(),
           puzzles.front().name);
  return puzzles.front();
}

}  // namespace

void BoardFlags::declare(Flags& flags) {
  flags.text("BOARD", "FILE|LINK|-", board_, "A board or a puzzle, in any format").required();
  puzzle_flag(flags, puzzle_,
              "Its pieces and pins (default: the official set if the pieces are those, else the "
              "board's own)");
  reading_.declare(flags);
}

BoardInput BoardFlags::read() const {
  BoardInput input{reading_.options()};
  if (!puzzle_.empty()) {
    input.puzzle = one_puzzle(puzzle_, input.options);
    input.options.expected = input.puzzle->grid;
  }
  if (builtin_puzzles(board_).empty()) {
    input.document = read_document(read_argument(board_), input.options);
  } else {
    const Puzzle builtin = one_puzzle(board_, input.options);
    input.document = {board_, board_, builtin.grid, builtin};
  }
  return input;
}

}  // namespace e2lab
