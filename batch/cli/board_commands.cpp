#include <cstdlib>
#include <nlohmann/json.hpp>

#include "batch/cli/board_input.hpp"
#include "batch/cli/console.hpp"
#include "batch/row_text.hpp"
#include "src/formats/draw.hpp"
#include "src/puzzle/score.hpp"

namespace e2lab {
namespace {

struct Verdict {
  explicit Verdict(const PlacedBoard& board)
      : grid(board.puzzle.grid),
        points(score(grid, board.edges)),
        placed(grid.cells() - static_cast<int>(std::ranges::count(board.edges, Sides{}))),
        faults(rim_faults(grid, board.edges)),
        clues(clues_held(board.puzzle, board.edges)),
        problems(board.problems) {
    std::ranges::copy(rim_problems(grid, board.edges), std::back_inserter(problems));
    if (placed < grid.cells()) {
      const auto first =
          static_cast<int>(std::ranges::find(board.edges, Sides{}) - board.edges.begin());
      problems.insert(problems.begin(), fmt::format("{} cells are empty, from {}",
                                                    grid.cells() - placed, grid.describe(first)));
    }
    legal = problems.empty() && is_legal(board.puzzle, board.board);
  }

  [[nodiscard]] std::string headline() const {
    const char* fault = placed < grid.cells() ? "incomplete" : "illegal";
    return fmt::format("score {} of {}, {}", points, grid.max_score(), legal ? "legal" : fault);
  }

  Grid grid;
  int points;
  int placed;
  int faults;
  int clues;
  std::vector<std::string> problems;
  bool legal = false;
};

int verify(const Arguments& arguments) {
  const BoardInput input(arguments);
  const PlacedBoard board = input.placed();
  const Verdict verdict(board);
  const Puzzle& puzzle = board.puzzle;
  const bool official = is_official(puzzle);
  const auto pins_held = std::ranges::count_if(
      puzzle.pins, [&](const Pin& pin) { return board.edges[pin.cell] == puzzle.sides(pin.code); });
  if (arguments.has("--json")) {
    print_line(RowText()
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
                   .add_verbatim("problems", nlohmann::json(verdict.problems).dump())
                   .line());
    return verdict.legal ? 0 : 1;
  }
  const char* other_set = board.catalogued
                              ? "the puzzle's set"
                              : "no known set, so their use is not checked; give it with --puzzle";
  print_line(verdict.headline());
  if (input.document.puzzle) print_line("This is a puzzle, not a board: only its pins are placed.");
  print_line(fmt::format(
      "size        {}x{}\npieces      {} of {} placed, from {}\nrim faults  {}\npins        {} of "
      "{} in place",
      verdict.grid.width, verdict.grid.height, verdict.placed, verdict.grid.cells(),
      official ? "the official set" : other_set, verdict.faults, pins_held, puzzle.pins.size()));
  if (official) print_line(fmt::format("clues       {} of 5", verdict.clues));
  for (const std::string& problem : verdict.problems) print_line("problem     " + problem);
  return verdict.legal ? 0 : 1;
}

int show(const Arguments& arguments) {
  const PlacedBoard board = BoardInput(arguments).placed();
  if (const std::string path = arguments.text("--svg"); !path.empty()) {
    const std::string svg = draw_svg(board.puzzle, board.edges) + '\n';
    path == "-" ? print(svg) : write_file(path, svg, arguments.has("--force"), "<svg");
    return 0;
  }
  print_line(draw_text(board.puzzle.grid, board.edges,
                       output_is_terminal() && std::getenv("NO_COLOR") == nullptr));
  print_line(fmt::format("{}; {} breaks, marked #", Verdict(board).headline(),
                         breaks(board.puzzle.grid, board.edges).size()));
  return 0;
}

}  // namespace

Command verify_command() {
  return {"verify", "Score and check a board; exit 0 if legal, 1 if not, 2 if unreadable",
          "e2lab verify board.url --puzzle official", joined({BoardInput::flags(), {json_flag()}}),
          verify};
}

Command show_command() {
  return {
      "show", "Draw a board, with its breaks marked", "e2lab show board.url --svg board.svg",
      joined({BoardInput::flags(),
              {{"--svg", "FILE", "Write SVG there, or to standard output for -"}, force_flag()}}),
      show};
}

}  // namespace e2lab
