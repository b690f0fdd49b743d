#include <fmt/format.h>

#include <cstdlib>

#include "batch/cli/board_input.hpp"
#include "batch/cli/command.hpp"
#include "batch/cli/console.hpp"
#include "batch/cli/outputs.hpp"
#include "src/formats/draw.hpp"
#include "src/formats/verdict.hpp"
#include "src/puzzle/score.hpp"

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
    const PlacedBoard board = board_.read().placed();
    if (!svg_.empty()) {
      TextOutput(svg_, force_, is_drawn_board).write(draw_svg(board.puzzle, board.edges) + '\n');
      return 0;
    }
    print_line(draw_text(board.puzzle.grid, board.edges,
                         output_is_terminal() && std::getenv("NO_COLOR") == nullptr));
    print_line(fmt::format("{}; {} breaks, marked #", Verdict(board).headline(),
                           breaks(board.puzzle.grid, board.edges).size()));
    return 0;
  }

 private:
  BoardFlags board_;
  std::string svg_;
  bool force_ = false;
};

}  // namespace

CommandInfo show_command() {
  return {"show", "Draw a board, with its breaks marked", "e2lab show board.url --svg board.svg",
          declare<ShowCommand>};
}

}  // namespace e2lab
