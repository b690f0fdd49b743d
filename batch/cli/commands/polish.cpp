#include <algorithm>

#include "src/engine/polish.hpp"

#include "batch/cli/board_input.hpp"
#include "batch/cli/search_command.hpp"
#include "batch/record/fields.hpp"
#include "src/formats/board_list.hpp"
#include "src/puzzle/score.hpp"
#include "src/util/error.hpp"
#include "src/util/parallel.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

class PolishCommand : public SearchCommand {
 public:
  explicit PolishCommand(Flags& flags) {
    flags
        .texts("BOARD", "FILE|LINK|-", boards_,
               "Legal boards, in any format; a file may hold one a line")
        .required();
    puzzle_flag(
        flags, puzzle_,
        "Their pieces and pins (default: each board's own, with the official clues that it holds)");
    flags.real("--seconds", "S", seconds_, 1e-6, max_seconds,
               "The time for each board (default 5). Ctrl-C gives the best so far");
    flags.whole("--seed", "N", seed_, 0, INT64_MAX, "Default 1");
    instance_flag(flags, with_instance_);
    declare_search(flags);
  }

  int run() override {
    Machine machine = machine_flags.machine(true);
    const std::vector<Task> tasks = read_tasks();
    machine.stop = &catch_stop_signals();
    with_threads(machine.threads, [&](int /*threads*/) {
      // After a signal the rest come out as they went in, so that there is a line for each.
      for (const Task& task : tasks) {
        const Stopwatch clock;
        const Polished polished = polish(machine, task.puzzle, task.board, seconds_, seed_);
        print_result(task, polished, clock.seconds());
      }
    });
    return machine.stop->requested() ? stopped_status() : 0;
  }

 private:
  struct Task {
    std::string source;
    Puzzle puzzle;
    Board board;
  };

  /// All at once, so that no mistake waits behind an hour's work.
  [[nodiscard]] std::vector<Task> read_tasks() const {
    const ReadOptions options = reading.options();
    const std::optional<Puzzle> named = named_puzzle(puzzle_, options);
    std::vector<Task> tasks;
    for (const std::string& argument : boards_) {
      for (const Source& source : split_boards(read_boards(argument))) {
        Task& task = tasks.emplace_back(Task{source.name});
        std::tie(task.puzzle, task.board) = read_start(source, named, options);
        at_place(source.name, [&] {
          task.puzzle.require_legal_rim();
          require_legal_cells(task.puzzle, task.board);
        });
      }
    }
    return tasks;
  }

  void print_result(const Task& task, const Polished& polished, double seconds) const {
    const Grid grid = task.puzzle.grid;
    const int start_score = score(grid, task.puzzle.edges(task.board));
    Words proved;
    for (const Window& window : polished.proved) proved.push_back(window.text(grid));
    if (json) {
      print_line(Fields()
                     .add("source", task.source)
                     .add("start_score", start_score)
                     .add("score", polished.score)
                     .add("seconds", seconds)
                     .add("optimal", polished.optimal)
                     .add("proved_side", polished.proved_side)
                     .add("proved", proved)
                     .add_board(task.puzzle, polished.board, with_instance_)
                     .json());
      return flush_output();
    }
    print_line(fmt::format("{}: score {} of {}, from {}{}", task.source, polished.score,
                           grid.max_score(), start_score,
                           polished.optimal ? "; no board is better" : ""));
    if (!polished.optimal && !quiet) {
      Words larger;
      for (const Window& window : polished.proved) {
        if (std::max(window.width, window.height) > polished.proved_side)
          larger.push_back(window.text(grid));
      }
      if (polished.proved_side > 0)
        larger.insert(larger.begin(), fmt::format("every {0}x{0} window", polished.proved_side));
      print_line("proved optimal: " + (larger.empty() ? "no region" : listed(larger, 8)));
    }
    print_line(link_or_grid(task.puzzle, polished.board));
    flush_output();
  }

  Words boards_;
  std::string puzzle_;
  double seconds_ = 5;
  std::uint64_t seed_ = 1;
  bool with_instance_ = false;
};

const bool has_polish = add_command<PolishCommand>(
    {"polish", "Improve boards by exact and beam searches over their regions",
     "e2lab polish board.url --seconds 30"});

}  // namespace
}  // namespace e2lab
