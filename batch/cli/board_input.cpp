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

BoardInput::BoardInput(const Arguments& arguments) : options(read_options_of(arguments)) {
  if (arguments.has("--puzzle")) {
    puzzle = one_puzzle(arguments.text("--puzzle"), options);
    options.expected = puzzle->grid;
  }
  const std::string given = arguments.text("BOARD");
  if (builtin_puzzles(given).empty()) {
    document = read_document(read_argument(given), options);
  } else {
    const Puzzle builtin = one_puzzle(given, options);
    document = {given, given, builtin.grid, builtin};
  }
}

Flags BoardInput::flags() {
  return joined({{{.names = "BOARD",
                   .value = "FILE|LINK|-",
                   .help = "A board or a puzzle, in any format",
                   .required = true},
                  puzzle_flag("Its pieces and pins (default: the official set if the pieces are "
                              "those, else the board's own)")},
                 reading_flags()});
}

}  // namespace e2lab
