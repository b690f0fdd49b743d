#include "src/formats/convert.hpp"

#include "batch/cli/board_input.hpp"
#include "batch/cli/command.hpp"
#include "batch/cli/console.hpp"
#include "batch/cli/outputs.hpp"
#include "src/util/error.hpp"

namespace e2lab {
namespace {

class ConvertCommand : public Command {
 public:
  explicit ConvertCommand(Flags& flags) {
    Words formats = puzzle_formats;
    formats.insert(formats.end(), board_formats.begin(), board_formats.end());
    flags.choice("--to", formats, format_, "The first three are for puzzles, the rest for boards")
        .required();
    output_flag(flags, output_, "Default: standard output");
    flags.toggle("--allow-loss", allow_loss_, "Convert even if the format cannot hold everything");
    force_flag(flags, force_);
    board_.declare(flags);
  }

  int run() override {
    const BoardInput input = board_.read();
    const Converted converted =
        convert(input.document, input.puzzle ? &*input.puzzle : nullptr, format_, input.options);
    if (!converted.loss.empty()) {
      const std::string message =
          fmt::format("{}: as {}, it loses {}", input.document.source, format_, converted.loss);
      if (!allow_loss_) refuse("{}; choose another format, or add --allow-loss", message);
      warn(message);
    }
    TextOutput(output_, force_).write(converted.text + '\n');
    return 0;
  }

 private:
  BoardFlags board_;
  std::string format_;
  std::string output_ = "-";
  bool allow_loss_ = false;
  bool force_ = false;
};

}  // namespace

CommandInfo convert_command() {
  return {"convert", "Write a puzzle or a board in another format",
          "e2lab convert pieces.txt --to instance -o puzzle.json", declare<ConvertCommand>};
}

}  // namespace e2lab
