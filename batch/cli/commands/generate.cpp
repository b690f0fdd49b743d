#include "src/puzzle/generate.hpp"

#include "batch/cli/command.hpp"
#include "batch/cli/outputs.hpp"
#include "batch/cli/shared_flags.hpp"
#include "batch/record/fields.hpp"
#include "src/formats/json.hpp"
#include "src/util/error.hpp"

namespace e2lab {
namespace {

class GenerateCommand : public Command {
 public:
  explicit GenerateCommand(Flags& flags) {
    flags.text("--size", "N|WxH", size_, fmt::format("From {} to {} a side", min_side, max_side))
        .required();
    flags.whole("--colours", "N", colours_, 1, max_colour,
                "Default: about as many as make it hard");
    flags.whole("--pins", "N", pins_, 0, max_side * max_side,
                "Pin this many pieces of the solution (default 0)");
    flags.whole("--seed", "N", seed_, 0, INT64_MAX, "Default 1");
    output_flag(flags, output_, "Instance JSON (default: standard output)");
    flags.text("--solution", "FILE", solution_,
               "A link; past 22 colours letters, and past 25 a piece/rotation grid");
    force_flag(flags, force_);
  }

  int run() override {
    const Grid grid = at_place("--size", [&] { return Grid::parse(size_); });
    const auto [puzzle, solution] =
        generate_puzzle(grid, colours_ > 0 ? colours_ : usual_colours(grid), pins_, seed_);
    const TextOutput output(output_, force_);
    std::optional<TextOutput> solution_output;
    if (!solution_.empty()) solution_output.emplace(solution_, force_);
    output.write(instance_json(puzzle) + '\n');
    if (solution_output) solution_output->write(link_or_grid(puzzle, solution) + '\n');
    return 0;
  }

 private:
  std::string size_;
  int colours_ = 0;
  int pins_ = 0;
  std::uint64_t seed_ = 1;
  std::string output_ = "-";
  std::string solution_;
  bool force_ = false;
};

const bool has_generate = add_command<GenerateCommand>(
    {"generate", "Make a solvable puzzle, and its solution",
     "e2lab generate --size 8x6 -o puzzle.json --solution solution.url"});

}  // namespace
}  // namespace e2lab
