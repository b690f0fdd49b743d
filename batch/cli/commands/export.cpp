#include "batch/report/export.hpp"

#include "batch/cli/command.hpp"
#include "batch/cli/console.hpp"
#include "batch/cli/outputs.hpp"
#include "batch/cli/shared_flags.hpp"
#include "batch/store/boards.hpp"
#include "src/util/error.hpp"

namespace e2lab {
namespace {

class ExportCommand : public Command {
 public:
  explicit ExportCommand(Flags& flags) {
    results_flag(flags, paths_);
    flags.choice("--format", {"jsonl", "csv"}, format_, "Default jsonl");
    flags.toggle("--json", json_, "The same as --format jsonl");
    flags.choice("--table", export_tables(), options_.table,
                 "Default runs. curves: every 200 iterations; best: of each variant on each "
                 "puzzle; widths: of each timed beam, cell by cell");
    flags.whole("--min-score", "N", options_.min_score, 0, Grid{max_side, max_side}.max_score(),
                "Only runs with at least this score");
    flags.toggle(
        "--distinct", options_.distinct,
        "Only the first run that gave each board, and no round that is a near copy of a start");
    known_flag(flags, known_);
  }

  int run() override {
    options_.csv = format_ == "csv";
    if (options_.csv && json_) refuse("give --json or --format csv, not both");
    if (!known_.empty() && options_.table != "runs" && options_.table != "best")
      refuse("--known needs a table with boards: runs or best");
    if (!known_.empty()) options_.known = known_boards(known_, {.warn = warn});
    Results results = open_results(paths_);
    export_table(results, options_, print_line);
    return 0;
  }

 private:
  Words paths_;
  std::string format_;
  std::string known_;
  ExportOptions options_;
  bool json_ = false;
};

const bool has_export =
    add_command<ExportCommand>({"export", "Runs, curves or best boards, to standard output",
                                "e2lab export study.h5 --format csv > runs.csv"});

}  // namespace
}  // namespace e2lab
