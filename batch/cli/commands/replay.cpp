#include "batch/run/replay.hpp"

#include <algorithm>
#include <set>

#include "batch/cli/command.hpp"
#include "batch/cli/console.hpp"
#include "batch/cli/outputs.hpp"
#include "batch/cli/run_filter.hpp"
#include "batch/cli/shared_flags.hpp"
#include "batch/cli/single_runs.hpp"
#include "batch/record/fields.hpp"
#include "src/util/error.hpp"

namespace e2lab {
namespace {

class ReplayCommand : public Command {
 public:
  explicit ReplayCommand(Flags& flags) {
    results_flag(flags, path_);
    flags.text("--rows", "0-9", rows_, "Only these rows, counted from 0");
    filter_.declare(flags);
    flags.toggle("--boards", boards_, "Also print each board that it gets");
    json_flag(flags, json_);
    machine_.declare(flags);
  }

  int run() override {
    const Machine machine = machine_.machine();
    std::optional<Seeds> rows;
    if (!rows_.empty()) rows = at_place("--rows", [&] { return Seeds(rows_); });
    StoreReader reader = open_results(path_);
    const auto passes = filter_.filter(reader.catalog().variants);
    const auto chosen = [&](std::uint64_t row, const Record& record) {
      return (!rows || rows->index_of(static_cast<std::int64_t>(row))) && passes(record);
    };
    replay_rows(reader, chosen, machine, [&](const Record& stored, const Record* again) {
      compare(stored, again, reader.puzzle(stored.puzzle));
    });
    if (replayed_ + unrepeatable_ == 0) refuse("{}: it has no such run", path_);
    if (!json_) {
      print_line(
          fmt::format("{} of {} replayed runs are identical", replayed_ - differing_, replayed_));
      if (unrepeatable_ > 0) {
        print_line(fmt::format(
            "{} runs are not repeatable here, as they are of another revision of an operator; the "
            "release that wrote them repeats them",
            unrepeatable_));
      }
    }
    return differing_ == 0 ? 0 : 1;
  }

 private:
  void compare(const Record& stored, const Record* again, const Puzzle& puzzle) {
    Fields row = Fields().add_key(stored).add("score", stored.score);
    if (again == nullptr) {
      ++unrepeatable_;
      row.add("replayed_score", std::monostate()).add("identical", std::monostate());
    } else {
      const bool same = stored.outcome() == again->outcome();
      ++replayed_;
      differing_ += same ? 0 : 1;
      row.add("replayed_score", again->score).add("identical", same);
      if (boards_ && json_) row.add_board(puzzle, again->board);
      if (boards_ && !json_) print_record(*again, puzzle, false);
      if (!same && !json_) {
        print_line(fmt::format(
            "differs: {}: stored {}, replayed {}{}", stored.describe(), stored.score, again->score,
            stored.board == again->board ? ", with the same board but other figures" : ""));
      }
    }
    if (json_) print_line(row.add("repeatable", again != nullptr).add_revision(stored).json());
  }

  std::string path_;
  std::string rows_;
  RunFilterFlags filter_;
  bool boards_ = false;
  bool json_ = false;
  MachineFlags machine_;
  std::uint64_t replayed_ = 0;
  std::uint64_t differing_ = 0;
  std::uint64_t unrepeatable_ = 0;
};

}  // namespace

CommandInfo replay_command() {
  return {"replay", "Run stored rows again; exit 1 if one differs",
          "e2lab replay study.h5 --rows 0-99", declare<ReplayCommand>};
}

}  // namespace e2lab
