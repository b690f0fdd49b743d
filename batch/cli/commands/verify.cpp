#include <fmt/format.h>

#include <algorithm>

#include "batch/cli/board_input.hpp"
#include "batch/cli/command.hpp"
#include "batch/cli/console.hpp"
#include "batch/record/fields.hpp"
#include "src/formats/verdict.hpp"

namespace e2lab {
namespace {

class VerifyCommand : public Command {
 public:
  explicit VerifyCommand(Flags& flags) {
    board_.declare(flags);
    json_flag(flags, json_);
  }

  int run() override {
    const BoardInput input = board_.read();
    const PlacedBoard board = input.placed();
    const Verdict verdict(board);
    const Puzzle& puzzle = board.puzzle;
    const bool official = is_official(puzzle);
    const auto pins_held = std::ranges::count_if(puzzle.pins, [&](const Pin& pin) {
      return board.edges[pin.cell] == puzzle.sides(pin.code);
    });
    if (json_) {
      print_line(Fields()
                     .add("score", verdict.points)
                     .add("max_score", verdict.grid.max_score())
                     .add("placed", verdict.placed)
                     .add("rim_faults", verdict.faults)
                     .add("clues", verdict.clues)
                     .add("legal", verdict.legal)
                     .add("width", verdict.grid.width)
                     .add("height", verdict.grid.height)
                     .add("official", official)
                     .add("pins", puzzle.pins.size())
                     .add("pins_held", pins_held)
                     .add("problems", verdict.problems)
                     .json());
      return verdict.legal ? 0 : 1;
    }
    const char* other_set =
        board.catalogued ? "the puzzle's set"
                         : "no known set, so their use is not checked; give it with --puzzle";
    print_line(verdict.headline());
    if (input.document.puzzle)
      print_line("This is a puzzle, not a board: only its pins are placed.");
    print_line(fmt::format(
        "size        {}x{}\npieces      {} of {} placed, from {}\nrim faults  {}\npins        {} "
        "of "
        "{} in place",
        verdict.grid.width, verdict.grid.height, verdict.placed, verdict.grid.cells(),
        official ? "the official set" : other_set, verdict.faults, pins_held, puzzle.pins.size()));
    if (official) print_line(fmt::format("clues       {} of 5", verdict.clues));
    for (const std::string& problem : verdict.problems) print_line("problem     " + problem);
    return verdict.legal ? 0 : 1;
  }

 private:
  BoardFlags board_;
  bool json_ = false;
};

}  // namespace

CommandInfo verify_command() {
  return {"verify", "Score and check a board; exit 0 if legal, 1 if not, 2 if unreadable",
          "e2lab verify board.url --puzzle official", declare<VerifyCommand>};
}

}  // namespace e2lab
