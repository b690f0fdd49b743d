#include "src/formats/convert.hpp"

#include "batch/cli/board_input.hpp"
#include "batch/cli/command.hpp"
#include "batch/cli/console.hpp"
#include "batch/cli/outputs.hpp"
#include "src/formats/board_list.hpp"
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
    board_.prepare();
    const Source source = read_boards(board_.argument());
    const std::vector<Source> boards = split_boards(source);
    std::string text;
    // These formats take a line, so a file can hold many.
    if (format_ == "link" || format_ == "bucas" || format_ == "edges" || format_ == "board-json") {
      for (const Source& board : boards) text += converted(board_.read(board));
    } else {
      if (boards.size() > 1)
        accept_loss(source.name, fmt::format("all but the best of its {} boards", boards.size()));
      text = converted(board_.read_best(source));
    }
    TextOutput(output_, force_).write(text);
    return 0;
  }

 private:
  void accept_loss(const std::string& source, const std::string& loss) const {
    const std::string message = fmt::format("{}: as {}, it loses {}", source, format_, loss);
    if (!allow_loss_) refuse("{}; choose another format, or add --allow-loss", message);
    warn(message);
  }

  [[nodiscard]] std::string converted(const BoardInput& input) const {
    const auto [text, loss] =
        convert(input.document, input.puzzle ? &*input.puzzle : nullptr, format_, input.options);
    if (!loss.empty()) accept_loss(input.document.source, loss);
    return text + '\n';
  }

  BoardFlags board_;
  std::string format_;
  std::string output_ = "-";
  bool allow_loss_ = false;
  bool force_ = false;
};

const bool has_convert =
    add_command<ConvertCommand>({"convert", "Write a puzzle or a board in another format",
                                 "e2lab convert pieces.txt --to instance -o puzzle.json"});

}  // namespace
}  // namespace e2lab
