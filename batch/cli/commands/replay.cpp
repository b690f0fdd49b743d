#include "batch/run/replay.hpp"

#include <map>

#include "batch/cli/command.hpp"
#include "batch/cli/console.hpp"
#include "batch/cli/outputs.hpp"
#include "batch/cli/print_run.hpp"
#include "batch/cli/shared_flags.hpp"
#include "batch/record/fields.hpp"
#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

class ReplayCommand : public Command {
 public:
  explicit ReplayCommand(Flags& flags) {
    flags.text("FILE", "FILE.h5", path_, "A results file").required();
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
    Results reader = open_results({path_});
    const auto passes = filter_.filter(reader.catalog().variants);
    const auto chosen = [&](std::uint64_t row, const Record& record) {
      return (!rows || rows->index_of(static_cast<std::int64_t>(row))) && passes(record);
    };
    ReplaySource source(reader, chosen, [&](const Record& stored, const Record* again) {
      compare(stored, again, reader.index().puzzle(stored));
    });
    run_pipeline(source, machine);
    if (replayed_ == 0 && unrepeatable_.empty()) refuse("{}: it has no such run", path_);
    if (!json_) {
      print_line(
          fmt::format("{} of {} replayed runs are identical", replayed_ - differing_, replayed_));
      for (const VariantEntry& variant : reader.catalog().variants) explain_unrepeatable(variant);
    }
    return differing_ == 0 ? 0 : 1;
  }

 private:
  void explain_unrepeatable(const VariantEntry& variant) const {
    const auto runs = unrepeatable_.find({variant.name, variant.revision});
    if (runs == unrepeatable_.end()) return;
    if (!variant.traits().has_recipe())
      return print_line(fmt::format("not repeatable: {} of '{}', {}", counted(runs->second, "run"),
                                    variant.name, variant.traits().why_no_replay));
    const std::optional<Recipe> recipe = Recipe::if_known(variant.recipe);
    print_line(
        fmt::format("not repeatable here: {} of '{}', made by revision {}{}; the release that "
                    "wrote them repeats them, from a file that no later one has added to",
                    counted(runs->second, "run"), variant.name, variant.revision,
                    recipe ? fmt::format(", where this release has {}", recipe->revision())
                           : " with a setting that this release lacks"));
  }

  void compare(const Record& stored, const Record* again, const Puzzle& puzzle) {
    Fields row = Fields().add_key(stored).add("score", stored.score);
    if (again == nullptr) {
      ++unrepeatable_[{stored.variant, stored.revision}];
      row.add("replayed_score", nullptr).add("identical", nullptr);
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
    if (json_)
      print_line(row.add("repeatable", again != nullptr)
                     .add("revision", stored.revision)
                     .add("score_check", stored.score_check)
                     .json());
  }

  std::string path_;
  std::string rows_;
  RunFilterFlags filter_;
  bool boards_ = false;
  bool json_ = false;
  MachineFlags machine_;
  std::uint64_t replayed_ = 0;
  std::uint64_t differing_ = 0;
  std::map<std::pair<std::string, int>, std::uint64_t> unrepeatable_;
};

const bool has_replay =
    add_command<ReplayCommand>({"replay", "Run stored rows again; exit 1 if one differs",
                                "e2lab replay study.h5 --rows 0-99"});

}  // namespace
}  // namespace e2lab
