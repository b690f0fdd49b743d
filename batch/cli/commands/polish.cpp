#include "batch/run/polish.hpp"

#include <algorithm>

#include "batch/cli/board_input.hpp"
#include "batch/cli/search_command.hpp"
#include "batch/record/fields.hpp"

namespace e2lab {
namespace {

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
    PolishSource polish(std::move(starts), seconds_, seed_, machine,
                        [this](const StartBoard& start, const Record& row) { report(start, row); });
    run_pipeline(polish, machine, file);
    with_threads(1, [&](int /*threads*/) { polish.conclude(); });
    return machine.stop->requested() ? stopped_status() : 0;
  }

 private:
  void report(const StartBoard& start, const Record& row) const {
    if (json) {
      print_line(Fields()
                     .add("source", start.source)
                     .add("start_score", row.start_score)
                     .add("score", row.score)
                     .add("seconds", row.seconds)
                     .add_proofs(row)
                     .add_board(start.puzzle, row.board, with_instance_)
                     .json());
      return flush_output();
    }
    print_line(fmt::format("{}: score {} of {}, from {}{}", start.source, row.score,
                           start.puzzle.grid.max_score(), row.start_score,
                           row.optimal == 1 ? "; no board is better" : ""));
    if (row.optimal != 1 && !quiet) print_line("proved optimal: " + proofs_text(row, 8));
    print_line(link_or_grid(start.puzzle, row.board));
    flush_output();
  }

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
