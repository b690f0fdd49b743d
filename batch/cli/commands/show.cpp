#include <fmt/format.h>

#include <cstdlib>

#include "batch/cli/board_input.hpp"
#include "batch/cli/command.hpp"
#include "batch/cli/console.hpp"
#include "batch/cli/outputs.hpp"
#include "batch/cli/verdict.hpp"
#include "src/formats/draw.hpp"
#include "src/puzzle/score.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

class ShowCommand : public Command {
 public:
  explicit ShowCommand(Flags& flags) {
    board_.declare(flags);
    flags.text("--svg", "FILE", svg_, "Write SVG there, or to standard output for -");
    force_flag(flags, force_);
  }

  int run() override {
    board_.prepare();
    const BoardInput input = board_.read_best(read_boards(board_.argument()));
    const PlacedBoard board = input.placed();
    const Picture picture = input.document.has_board() ? Picture::board : Picture::pieces;
    if (!svg_.empty()) {
      TextOutput(svg_, force_, is_drawn_board)
          .write(draw_svg(board.puzzle, board.edges, picture) + '\n');
      return 0;
    }
    const bool coloured = output_is_terminal() && std::getenv("NO_COLOR") == nullptr;
    const Puzzle& puzzle = board.puzzle;
    const Grid grid = puzzle.grid;
    if (picture == Picture::board || !puzzle.pins.empty())
      print_line(draw_text(grid, board.edges, coloured));
    if (picture == Picture::board) {
      print_line(fmt::format("{}; {} breaks, marked #", Verdict(board).headline(),
                             breaks(grid, board.edges).size()));
    } else {
      print_line(draw_text(grid, puzzle.pieces, coloured, picture));
      print_line(fmt::format(
          "the {} pieces of a {}x{} puzzle{}", grid.cells(), grid.width, grid.height,
          puzzle.pins.empty() ? "" : ", under its " + counted(puzzle.pins.size(), "pin")));
    }
    return 0;
  }

 private:
  BoardFlags board_;
  std::string svg_;
  bool force_ = false;
};

const bool has_show =
    add_command<ShowCommand>({"show", "Draw a board, with its breaks marked, or a puzzle's pieces",
                              "e2lab show board.url --svg board.svg"});

}  // namespace
}  // namespace e2lab
