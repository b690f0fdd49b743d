#include <algorithm>

#include "batch/cli/board_input.hpp"
#include "batch/cli/command.hpp"
#include "batch/cli/console.hpp"
#include "batch/cli/verdict.hpp"
#include "batch/record/fields.hpp"
#include "batch/store/boards.hpp"
#include "src/formats/board_list.hpp"
#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

class VerifyCommand : public Command {
 public:
  explicit VerifyCommand(Flags& flags) {
    board_.declare(flags, BoardFlags::Takes::several);
    known_flag(flags, known_file_);
    json_flag(flags, json_);
  }

  int run() override {
    board_.prepare();
    if (!known_file_.empty()) known_ = known_boards(known_file_, {.warn = warn});
    several_ = board_.arguments().size() > 1;
    for (const std::string& argument : board_.arguments()) {
      attempt(excerpt(argument), [&] {
        const std::vector<Source> sources = split_boards(read_boards(argument));
        several_ = several_ || sources.size() > 1;
        for (const Source& source : sources)
          attempt(source.name, [&] { verify(board_.read(source)); });
      });
    }
    return status_;
  }

 private:
  /// Among several, a board that cannot be read gets its line too.
  void attempt(const std::string& name, const std::function<void()>& work) {
    try {
      work();
    } catch (const InputError& error) {
      if (!several_) throw;
      status_ = 2;
      complain(error.what());
      print_line(
          json_ ? Fields().add("legal", false).add("source", name).add("error", error.what()).json()
                : name + ": unreadable");
    }
  }

  void verify(const BoardInput& input) {
    const PlacedBoard board = input.placed();
    const Verdict verdict(board);
    status_ = std::max(status_, verdict.legal ? 0 : 1);
    const Puzzle& puzzle = board.puzzle;
    const bool official = is_official(puzzle);
    const auto pins_held = std::ranges::count_if(puzzle.pins, [&](const Pin& pin) {
      return board.edges[pin.cell] == puzzle.sides(pin.code);
    });
    const auto nearest = known_ ? known_->nearest(puzzle, board.edges) : std::nullopt;
    const std::string novelty =
        !nearest ? "new: no known board has its size"
        : nearest->distance == 0
            ? "not new: it is " + *nearest->source
            : fmt::format("new: {} from the nearest, {}", counted(nearest->distance, "cell"),
                          *nearest->source);
    if (json_) {
      Fields fields;
      fields.add("score", verdict.points)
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
          .add("problems", verdict.problems);
      if (several_) fields.add("source", input.document.source);
      if (known_) fields.add_nearest(nearest);
      return print_line(fields.json());
    }
    if (several_) {
      return print_line(fmt::format("{}: {}{}{}{}", input.document.source, verdict.headline(),
                                    official ? fmt::format(", {} of 5 clues", verdict.clues) : "",
                                    verdict.problems.empty() ? "" : "; " + verdict.problems.front(),
                                    known_ ? "; " + novelty : ""));
    }
    const char* other_set =
        board.catalogued ? "the puzzle's set"
                         : "no known set, so their use is not checked; give it with --puzzle";
    print_line(verdict.headline());
    if (!input.document.has_board())
      print_line("This is a puzzle, not a board: only its pins are placed.");
    print_line(fmt::format(
        "size        {}x{}\npieces      {} of {} placed, from {}\nrim faults  {}\npins        {} "
        "of {} in place",
        verdict.grid.width, verdict.grid.height, verdict.placed, verdict.grid.cells(),
        official ? "the official set" : other_set, verdict.faults, pins_held, puzzle.pins.size()));
    if (official) print_line(fmt::format("clues       {} of 5", verdict.clues));
    if (known_) print_line("known       " + novelty);
    for (const std::string& problem : verdict.problems) print_line("problem     " + problem);
  }

  BoardFlags board_;
  std::string known_file_;
  std::optional<KnownBoards> known_;
  bool json_ = false;
  bool several_ = false;
  int status_ = 0;
};

const bool has_verify = add_command<VerifyCommand>(
    {"verify", "Score and check boards; exit 0 if all are legal, 1 if not, 2 if one is unreadable",
     "e2lab verify board.url --puzzle official"});

}  // namespace
}  // namespace e2lab
