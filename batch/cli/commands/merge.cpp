#include "batch/store/merge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "batch/cli/command.hpp"
#include "batch/cli/console.hpp"
#include "batch/cli/ledger_file.hpp"
#include "batch/cli/outputs.hpp"
#include "batch/cli/shared_flags.hpp"
#include "batch/record/fields.hpp"
#include "src/util/error.hpp"
#include "src/util/file_claims.hpp"

namespace e2lab {
namespace {

class MergeCommand : public Command {
 public:
  explicit MergeCommand(Flags& flags) {
    flags
        .texts("FILES", "FILE.h5", inputs_,
               "The files to join: results, or the progress files of `exact`")
        .required();
    output_flag(flags, output_, "The joined file; if it exists, it is added to").required();
    flags.whole("--from-row", "N", first_row_, 0, INT64_MAX,
                "Copy only the runs of one file from row N on, into a new file");
    flags.toggle("--keep-apart", keep_apart_,
                 "Into a new file: keep variants that conflict, under names with their files'");
    json_flag(flags, json_);
  }

  int run() override {
    if (std::ranges::any_of(inputs_, is_ledger_file)) return merge_ledgers();
    claim_results(output_);
    claim_inputs();
    const MergeOutcome outcome =
        merge_files(inputs_, output_,
                    {keep_apart_ ? Results::Conflicts::kept_apart : Results::Conflicts::refused,
                     first_row_ < 0 ? std::nullopt : std::optional<std::uint64_t>(first_row_),
                     {warn}});
    for (const std::string& gap : outcome.gaps) warn("missing: " + gap);
    if (outcome.missing > 0)
      warn(
          fmt::format("{} planned runs are in none of the files; the same command on the merged "
                      "file adds them, unless it is a hunt that has met its target",
                      outcome.missing));
    print_line(json_ ? Fields()
                           .add("runs", outcome.total)
                           .add("added", outcome.added)
                           .add("duplicates", outcome.duplicates)
                           .add("missing", outcome.missing)
                           .json()
                     : fmt::format("{} holds {} runs: {} added, {} duplicates dropped, {} missing",
                                   output_, outcome.total, outcome.added, outcome.duplicates,
                                   outcome.missing));
    return 0;
  }

 private:
  void claim_inputs() const {
    for (const std::string& input : inputs_) {
      // The output may be among the inputs, as it is only added to.
      if (std::error_code absent; !std::filesystem::equivalent(input, output_, absent))
        claim_input(input);
    }
  }

  [[nodiscard]] int merge_ledgers() const {
    const LedgerFile file(output_);
    claim_inputs();
    Ledger ledger = read_ledger_file(inputs_.front());
    for (const std::string& input : inputs_) {
      const Ledger other = read_ledger_file(input);
      at_place(input, [&] { ledger.merge(other); });
    }
    file.add_to(ledger);
    file.write(ledger);
    print_ledger(ledger, 0, json_);
    return 0;
  }

  Words inputs_;
  std::string output_;
  std::int64_t first_row_ = -1;
  bool keep_apart_ = false;
  bool json_ = false;
};

const bool has_merge = add_command<MergeCommand>(
    {"merge", "Join shards: duplicates dropped, conflicts refused, gaps named",
     "e2lab merge shard-*.h5 -o study.h5"});

}  // namespace
}  // namespace e2lab
