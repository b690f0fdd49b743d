#include <algorithm>

#include "batch/cli/board_input.hpp"
#include "batch/cli/command.hpp"
#include "batch/cli/console.hpp"
#include "batch/cli/deadline.hpp"
#include "batch/cli/ledger_file.hpp"
#include "batch/record/fields.hpp"
#include "batch/record/run_space.hpp"
#include "batch/report/page.hpp"
#include "src/exact/bounded_tree.hpp"
#include "src/exact/search.hpp"
#include "src/formats/cell_names.hpp"
#include "src/puzzle/score.hpp"
#include "src/util/error.hpp"
#include "src/util/parallel.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

constexpr double seconds_between_saves = 10;

class ExactCommand : public Command {
 public:
  explicit ExactCommand(Flags& flags) {
    puzzle_flag(flags, puzzle_,
                "A built-in puzzle or a file (default: that of --start, or else official)");
    flags.text("--start", "BOARD", start_,
               "Keep this board's pieces; only its empty cells and --free are open");
    flags.text("--free", "A1:D5,H8", free_,
               "Lift these cells of --start: rows from A, columns from 1. Pins stay");
    const Flag count = flags.toggle("--count", count_, "Count every solution");
    const Flag all = flags.toggle("--all", all_, "Print every solution").excludes(count);
    flags.toggle("--best", best_, "Find the best fill, breaks allowed, and prove it")
        .excludes(count)
        .excludes(all);
    flags.real("--seconds", "S", seconds_, 1e-6, max_seconds,
               "Stop after this time, with what is known by then");
    output_flag(
        flags, output_,
        "Keep the progress in this file. The same command resumes it, and `merge` joins shards");
    flags.text("--shard", "I/N", shard_, "Do only part I of N, with I from 0");
    flags.toggle("--dry-run", dry_run_, "Only estimate the search");
    json_flag(flags, json_);
    quiet_flag(flags, quiet_);
    machine_.declare(flags);
    reading_.declare(flags);
  }

  int run() override {
    const Machine machine = machine_.machine();
    const Shard shard = at_place("--shard", [&] { return Shard::parse(shard_); });
    Ledger ledger = task();
    if (!output_.empty()) file_.emplace(output_).add_to(ledger);
    const std::atomic<bool>& signal = catch_stop_signals();
    with_threads(machine.threads, [&](int /*threads*/) {
      ExactSearch search(ledger, machine);
      if (dry_run_) return describe(search);
      require_hope(search);
      search_on(search, shard, signal);
      ledger = search.ledger();
      print_ledger(ledger, clock_.seconds(), json_);
      flush_output();
      if (file_) file_->write(ledger);
      if (!search.answered()) warn(why_unfinished(shard, signal));
    });
    return signal ? stopped_status() : 0;
  }

 private:
  [[nodiscard]] Ledger task() const {
    if (!free_.empty() && start_.empty())
      refuse("--free lifts cells of a board; give one with --start");
    const ReadOptions options = reading_.options();
    Ledger ledger{.goal = count_  ? Goal::count
                          : all_  ? Goal::all
                          : best_ ? Goal::best
                                  : Goal::first};
    if (start_.empty()) {
      ledger.puzzle = one_puzzle(puzzle_.empty() ? "official" : puzzle_, options);
      ledger.start = ledger.puzzle.pinned_board();
    } else {
      std::tie(ledger.puzzle, ledger.start) =
          read_start(read_argument(start_), named_puzzle(puzzle_, options), options);
    }
    const Puzzle& puzzle = ledger.puzzle;
    puzzle.require_legal_rim();
    if (best_ && is_legal(puzzle, ledger.start)) ledger.offer(ledger.start, Ledger::given);
    if (!free_.empty()) {
      const Board pins = puzzle.pinned_board();
      for (const int cell : at_place("--free", [&] { return cells_named(puzzle.grid, free_); })) {
        if (pins[cell] == no_piece) ledger.start[cell] = no_piece;
        if (pins[cell] != no_piece)
          warn(fmt::format("{} is pinned, and stays", puzzle.grid.describe(cell)));
      }
    }
    at_place("--start", [&] { require_legal_cells(puzzle, ledger.start); });
    if (std::ranges::count(ledger.start, no_piece) == 0)
      refuse(
          "no cell is open: the board is full, and --free lifts no piece. Name some cells, as in "
          "--free A1:D5");
    return ledger;
  }

  void describe(ExactSearch& search) const {
    const double nodes = search.outlook();
    const int cells = search.ledger().region().size();
    print_line(json_ ? Fields().add("cells", cells).add("estimated_nodes", nodes).json()
                     : fmt::format("{}; {} placements to search", counted(cells, "open cell"),
                                   size_text(nodes)));
  }

  [[nodiscard]] std::string size_text(double nodes) const {
    return best_ && nodes > hopeless_nodes ? fmt::format("over {:.0e}", hopeless_nodes)
                                           : fmt::format("about {:.1e}", nodes);
  }

  void require_hope(ExactSearch& search) const {
    const double nodes = search.outlook();
    if (nodes <= hopeless_nodes) return;
    const std::string reason = fmt::format(
        "{} open cells are hopelessly many: the search takes {} placements, which is centuries",
        search.ledger().region().size(), size_text(nodes));
    if (seconds_ == 0)
      refuse(
          "{}. Open fewer cells, try `solve` or `polish`, or give --seconds for the best in that "
          "time",
          reason);
    warn(reason);
  }

  void search_on(ExactSearch& search, Shard shard, const std::atomic<bool>& signal) {
    const Puzzle puzzle = search.ledger().puzzle;
    double next_report = clock_.seconds() + 1;
    double next_save = clock_.seconds() + seconds_between_saves;
    const Clock searching;
    const Deadline deadline(signal, seconds_ > 0 ? std::max(seconds_ - clock_.seconds(), 1e-6) : 0,
                            [&] {
                              const double now = clock_.seconds();
                              if (!quiet_ && now >= next_report) {
                                next_report = now + std::min(now, 600.0);
                                report(search.status(), searching.seconds());
                              }
                              if (file_ && now >= next_save) {
                                next_save = now + seconds_between_saves;
                                save(search);
                              }
                            });
    ExactSearch::Options options{static_cast<std::size_t>(shard.index),
                                 static_cast<std::size_t>(shard.count)};
    options.give_up = [&](std::uint64_t /*nodes*/) { return deadline.stop.load(); };
    options.solution = [&](const Board& board) {
      print_line(json_ ? Fields()
                             .add("score", score(puzzle.grid, puzzle.edges(board)))
                             .add_board(puzzle, board)
                             .json()
                       : link_or_grid(puzzle, board));
      flush_output();
    };
    search.run(options);
  }

  void report(const ExactSearch::Status& status, double seconds) const {
    if (status.nodes == 0 || status.level_nodes == 0) return;
    const double rate = static_cast<double>(status.nodes) / seconds;
    tell(
        fmt::format("{:>9}  {}about {:.1e} placements, {:.1f}% done, {}/s, about {} left",
                    duration(clock_.seconds()),
                    best_ ? fmt::format("fills with {}: ", counted(status.allowance, "break")) : "",
                    status.level_nodes, 100 * (1 - status.nodes_left / status.level_nodes),
                    compact(rate), duration(status.nodes_left / rate)));
  }

  /// A save that fails must not end the search: the next may succeed.
  void save(const ExactSearch& search) const {
    try {
      file_->write(search.ledger());
    } catch (const std::exception& error) {
      warn(error.what());
    }
  }

  [[nodiscard]] std::string why_unfinished(Shard shard, bool signalled) const {
    if (signalled || (seconds_ > 0 && clock_.seconds() >= seconds_))
      return fmt::format("the search was cut short, so this is no proof and no full count; {}",
                         file_ ? "the same command resumes it" : "with -o FILE it can be resumed");
    if (shard.count > 1)
      return "this is one shard; `e2lab merge` joins the -o files of all into the answer";
    return fmt::format("fills with breaks are searched for at most {} open cells",
                       most_bounded_pieces);
  }

  const Clock clock_;
  std::optional<LedgerFile> file_;
  std::string puzzle_;
  std::string start_;
  std::string free_;
  std::string output_;
  std::string shard_ = "0/1";
  double seconds_ = 0;
  bool count_ = false;
  bool all_ = false;
  bool best_ = false;
  bool dry_run_ = false;
  bool json_ = false;
  bool quiet_ = false;
  MachineFlags machine_;
  ReadingFlags reading_;
};

}  // namespace

CommandInfo exact_command() {
  return {"exact", "Solve or count a small puzzle, or prove a region's best fill",
          "e2lab exact --start record.url --free L1:P5 --best", declare<ExactCommand>};
}

}  // namespace e2lab
