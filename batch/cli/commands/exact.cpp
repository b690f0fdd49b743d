#include <algorithm>

#include "batch/cli/board_input.hpp"
#include "batch/cli/ledger_file.hpp"
#include "batch/cli/search_command.hpp"
#include "batch/record/fields.hpp"
#include "batch/record/run_space.hpp"
#include "batch/report/page.hpp"
#include "src/exact/bounded_tree.hpp"
#include "src/exact/search.hpp"
#include "src/puzzle/cell_names.hpp"
#include "src/puzzle/score.hpp"
#include "src/util/error.hpp"
#include "src/util/parallel.hpp"
#include "src/util/text.hpp"
#include "src/util/ticker.hpp"

namespace e2lab {
namespace {

constexpr double seconds_between_saves = 10;

class ExactCommand : public SearchCommand {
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
    flags.seconds("--seconds", seconds_, 1e-6, max_seconds,
                  "Stop after this time, with what is known by then");
    output_flag(
        flags, output,
        "Keep the progress in this file. The same command resumes it, and `merge` joins shards");
    shard_flag(flags, shard_);
    flags.toggle("--dry-run", dry_run_, "Only estimate the search");
    instance_flag(flags, with_instance_);
    declare_search(flags);
  }

  int run() override {
    Machine machine = machine_flags.machine();
    Ledger ledger = task();
    if (!output.empty()) file_.emplace(output, !dry_run_).add_to(ledger);

    const Stop& signal = catch_stop_signals();
    const Stop stop(&signal, seconds_ > 0 ? seconds_ - clock_.seconds() : INFINITY);
    machine.stop = &stop;
    std::optional<ExactSearch> search;
    with_threads(1, [&](int /*threads*/) { search.emplace(ledger, machine); });
    if (dry_run_) {
      with_threads(machine.threads, [&](int /*threads*/) { describe(*search); });
      return 0;
    }
    search_on(*search, machine.threads);
    ledger = search->ledger();
    print_ledger(ledger, clock_.seconds(), json, with_instance_);
    flush_output();
    if (file_) file_->write(ledger);
    if (!search->answered()) warn(why_unfinished(stop.requested()));
    return signal.requested() ? stopped_status() : 0;
  }

 private:
  [[nodiscard]] Ledger task() const {
    if (!free_.empty() && start_.empty())
      refuse("--free lifts cells of a board; give one with --start");
    const ReadOptions options = reading.options();
    Ledger ledger{.goal = count_  ? Goal::count
                          : all_  ? Goal::all
                          : best_ ? Goal::best
                                  : Goal::first};
    if (start_.empty()) {
      ledger.puzzle = one_puzzle(puzzle_.empty() ? "official" : puzzle_, options);
      ledger.start = ledger.puzzle.pinned_board();
    } else {
      std::tie(ledger.puzzle, ledger.start) =
          read_start(read_boards(start_), named_puzzle(puzzle_, options), options);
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
    print_line(json ? Fields().add("cells", cells).add("estimated_nodes", nodes).json()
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

  void search_on(ExactSearch& search, int threads) {
    const Puzzle puzzle = search.ledger().puzzle;
    double next_report = 1;
    double next_save = seconds_between_saves;
    const Stopwatch searching;
    const Ticker ticker(0.1, [&](const Stop& /*stop*/) {
      const double now = searching.seconds();
      if (!quiet && now >= next_report) {
        next_report = now + std::min(now, 600.0);
        report(search.status(), now);
      }
      if (!file_ || now < next_save) return;
      next_save = now + seconds_between_saves;
      try {
        file_->write(search.ledger());
      } catch (const std::exception& error) {
        warn(error.what());  // the search goes on, and the next save may succeed
      }
    });
    if (file_ && !ticker.ticking())
      warn(
          fmt::format("the system allows no more threads, so {} is saved only at the end", output));
    ExactSearch::Options options{static_cast<std::size_t>(shard_.index),
                                 static_cast<std::size_t>(shard_.count)};
    options.solution = [&](const Board& board) {
      print_line(json ? Fields()
                            .add("score", score(puzzle.grid, puzzle.edges(board)))
                            .add_board(puzzle, board, with_instance_)
                            .json()
                      : link_or_grid(puzzle, board));
      flush_output();
    };
    with_threads(threads, [&](int /*threads*/) {
      require_hope(search);
      search.run(options);
    });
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

  [[nodiscard]] std::string why_unfinished(bool stopped) const {
    if (stopped)
      return fmt::format("the search was cut short, so this is no proof and no full count; {}",
                         file_ ? "the same command resumes it" : "with -o FILE it can be resumed");
    if (shard_.count > 1)
      return "this is one shard; `e2lab merge` joins the -o files of all into the answer";
    return fmt::format("fills with breaks are searched for at most {} open cells",
                       most_bounded_pieces);
  }

  const Stopwatch clock_;
  std::optional<LedgerFile> file_;
  std::string puzzle_;
  std::string start_;
  std::string free_;
  Shard shard_;
  double seconds_ = 0;
  bool count_ = false;
  bool all_ = false;
  bool best_ = false;
  bool dry_run_ = false;
  bool with_instance_ = false;
};

const bool has_exact = add_command<ExactCommand>(
    {"exact", "Solve or count a small puzzle, or prove a region's best fill",
     "e2lab exact --start record.url --free L1:P5 --best"});

}  // namespace
}  // namespace e2lab
