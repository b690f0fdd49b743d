#include "batch/report/export.hpp"

#include "batch/cli/command.hpp"
#include "batch/cli/console.hpp"
#include "batch/cli/outputs.hpp"
#include "batch/cli/shared_flags.hpp"
#include "src/util/error.hpp"

namespace e2lab {
namespace {

class ExportCommand : public Command {
 public:
  explicit ExportCommand(Flags& flags) {
    results_flag(flags, path_);
    flags.choice("--format", {"jsonl", "csv"}, format_, "Default jsonl");
    flags.toggle("--json", json_, "The same as --format jsonl");
    flags.choice(
        "--table", export_tables(), table_,
        "Default runs. curves: every 200 iterations; best: of each variant on each puzzle");
  }

  int run() override {
    const bool csv = format_ == "csv";
    if (csv && json_) refuse("give --json or --format csv, not both");
    StoreReader reader = open_results(path_);
    export_table(reader, table_, csv, print_line);
    return 0;
  }

 private:
  std::string path_;
  std::string format_;
  std::string table_ = "runs";
  bool json_ = false;
};

}  // namespace

CommandInfo export_command() {
  return {"export", "Runs, curves or best boards, to standard output",
          "e2lab export study.h5 --format csv > runs.csv", declare<ExportCommand>};
}

}  // namespace e2lab
