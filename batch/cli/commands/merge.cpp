#include "batch/store/merge.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "batch/cli/command.hpp"
#include "batch/cli/console.hpp"
#include "batch/cli/outputs.hpp"
#include "batch/cli/shared_flags.hpp"
#include "batch/record/fields.hpp"
#include "src/util/file_claims.hpp"

namespace e2lab {
namespace {

class MergeCommand : public Command {
 public:
  explicit MergeCommand(Flags& flags) {
    flags.texts("FILES", "FILE.h5", inputs_, "The files to join").required();
    output_flag(flags, output_, "The joined file; if it exists, it is added to").required();
    json_flag(flags, json_);
  }

  int run() override {
    claim_results(output_);
    for (const std::string& input : inputs_) {
      // The output may be among the inputs, as it is only added to.
      if (std::error_code absent; !std::filesystem::equivalent(input, output_, absent))
        claim_input(input);
    }
    const MergeOutcome outcome = merge_files(inputs_, output_, {warn});
    for (const std::string& gap : outcome.gaps) warn("missing: " + gap);
    if (outcome.missing > 0)
      warn(fmt::format(
          "{} planned runs are in none of the files; the same command on the merged file adds them",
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
  Words inputs_;
  std::string output_;
  bool json_ = false;
};

}  // namespace

CommandInfo merge_command() {
  return {"merge", "Join shards: duplicates dropped, conflicts refused, gaps named",
          "e2lab merge shard-*.h5 -o study.h5", declare<MergeCommand>};
}

}  // namespace e2lab
