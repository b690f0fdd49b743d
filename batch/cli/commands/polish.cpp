#include "batch/run/polish.hpp"

#include <algorithm>

#include "batch/cli/board_input.hpp"
#include "batch/cli/search_command.hpp"
#include "batch/record/fields.hpp"
#include "src/puzzle/score.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

class ShownPolish : public PolishSource {
 public:
  ShownPolish(std::vector<StartBoard> starts, double seconds, std::int64_t seed,
              const Machine& machine, const SearchCommand& command, bool with_instance)
      : PolishSource(std::move(starts), seconds, seed, machine),
        command_(command),
        with_instance_(with_instance) {}

 private:
  void report(const StartBoard& start, const Outcome& outcome) override {
    const Polished& polished = outcome.polished;
    const Grid grid = start.puzzle.grid;
    const int start_score = score(grid, start.puzzle.edges(start.board));
    Words proved;
    for (const Window& window : polished.proved) proved.push_back(window.text(grid));
    if (command_.json) {
      print_line(Fields()
                     .add("source", start.source)
                     .add("start_score", start_score)
                     .add("score", polished.score)
                     .add("seconds", outcome.seconds)
                     .add("optimal", polished.optimal)
                     .add("proved_side", polished.proved_side)
                     .add("proved", proved)
                     .add_board(start.puzzle, polished.board, with_instance_)
                     .json());
      return flush_output();
    }
    print_line(fmt::format("{}: score {} of {}, from {}{}", start.source, polished.score,
                           grid.max_score(), start_score,
                           polished.optimal ? "; no board is better" : ""));
    if (!polished.optimal && !command_.quiet) {
      Words larger;
      for (const Window& window : polished.proved) {
        if (std::max(window.width, window.height) > polished.proved_side)
          larger.push_back(window.text(grid));
      }
      if (polished.proved_side > 0)
        larger.insert(larger.begin(), fmt::format("every {0}x{0} window", polished.proved_side));
      print_line("proved optimal: " + (larger.empty() ? "no region" : listed(larger, 8)));
    }
    print_line(link_or_grid(start.puzzle, polished.board));
    flush_output();
  }

  const SearchCommand& command_;
  bool with_instance_;
};

class PolishCommand : public SearchCommand {
 public:
  explicit PolishCommand(Flags& flags) {
    flags
        .texts("BOARD", "FILE|LINK|-", boards_, "Legal boards, in any format; a file may hold many")
        .required();
    puzzle_flag(
        flags, puzzle_,
        "Their pieces and pins (default: each board's own, with the official clues that it holds)");
    flags.seconds("--seconds", seconds_, 1e-6, max_seconds,
                  "The time for each board (default 5). Ctrl-C gives the best so far");
    flags.whole("--seed", "N", seed_, 0, INT64_MAX, "Default 1");
    output_flag(flags, output,
                "Store each polished board in this results file; the same command resumes");
    instance_flag(flags, with_instance_);
    declare_search(flags);
  }

  int run() override {
    Machine machine = machine_flags.machine(true);
    // All at once, so that no mistake waits behind an hour's work.
    const ReadOptions options = reading.options();
    const std::optional<Puzzle> named = named_puzzle(puzzle_, options);
    std::vector<StartBoard> starts;
    for (const std::string& argument : boards_)
      std::ranges::move(read_legal_starts(read_boards(argument), named, options),
                        std::back_inserter(starts));

    const Destination file = destination(machine);
    ShownPolish polish(std::move(starts), seconds_, seed_, machine, *this, with_instance_);
    run_pipeline(polish, machine, file);
    with_threads(1, [&](int /*threads*/) { polish.conclude(); });
    return machine.stop->requested() ? stopped_status() : 0;
  }

 private:
  Words boards_;
  std::string puzzle_;
  double seconds_ = 5;
  std::int64_t seed_ = 1;
  bool with_instance_ = false;
};

const bool has_polish = add_command<PolishCommand>(
    {"polish", "Improve boards by exact and beam searches over their regions",
     "e2lab polish board.url --seconds 30"});

}  // namespace
}  // namespace e2lab
