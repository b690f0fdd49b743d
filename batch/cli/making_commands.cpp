#include "batch/cli/board_input.hpp"
#include "batch/cli/console.hpp"
#include "src/formats/convert.hpp"
#include "src/formats/json.hpp"
#include "src/formats/link.hpp"
#include "src/formats/tables.hpp"
#include "src/puzzle/generate.hpp"
#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

void deliver(const Arguments& arguments, const std::string& flag, const std::string& text) {
  const std::string path = arguments.text(flag, "-");
  path == "-" ? print_line(text) : write_file(path, text + '\n', arguments.has("--force"));
}

int convert_file(const Arguments& arguments) {
  const BoardInput input(arguments);
  const std::string format = arguments.text("--to");
  const Converted converted =
      convert(input.document, input.puzzle ? &*input.puzzle : nullptr, format, input.options);
  if (!converted.loss.empty()) {
    const std::string message =
        fmt::format("{}: as {}, it loses {}", input.document.source, format, converted.loss);
    if (!arguments.has("--allow-loss"))
      refuse("{}; choose another format, or add --allow-loss", message);
    warn(message);
  }
  deliver(arguments, "--output", converted.text);
  return 0;
}

Grid size_of(const std::string& text) {
  const std::size_t cross = text.find_first_of("xX");
  const auto width = to_number<int>(text.substr(0, cross));
  const auto height = to_number<int>(text.substr(cross + 1));
  if (!width || !height)
    refuse("--size takes N or WxH, such as 8 or 12x6, not '{}'", excerpt(text));
  const Grid grid{*width, *height};
  grid.validate();
  return grid;
}

int generate(const Arguments& arguments) {
  const Grid grid = size_of(arguments.text("--size"));
  if (arguments.has("--solution")) {
    if (arguments.text("--solution") == arguments.text("--output"))
      refuse("the puzzle and its solution need two files");
    require_replaceable(arguments.text("--solution"), arguments.has("--force"));
  }
  const auto [puzzle, solution] = generate_puzzle(
      grid, arguments.small("--colours", 1, max_colour, usual_colours(grid)),
      arguments.small("--pins", 0, grid.cells()), arguments.whole("--seed", 0, INT64_MAX, 1));
  deliver(arguments, "--output", instance_json(puzzle));
  if (arguments.has("--solution"))
    deliver(arguments, "--solution",
            puzzle.colours() <= max_letter_colour ? viewer_link(puzzle, solution)
                                                  : piece_grid(grid, solution));
  return 0;
}

}  // namespace

Command convert_command() {
  Flag format{"--to",         "FORMAT", "The first three are for puzzles, the rest for boards",
              puzzle_formats, {},       true};
  format.choices.insert(format.choices.end(), board_formats.begin(), board_formats.end());
  return {"convert", "Write a puzzle or a board in another format",
          "e2lab convert pieces.txt --to instance -o puzzle.json",
          joined({{format,
                   output_flag("Default: standard output"),
                   {"--allow-loss", "", "Convert even if the format cannot hold everything"},
                   force_flag()},
                  BoardInput::flags()}),
          convert_file};
}

Command generate_command() {
  return {
      "generate",
      "Make a solvable puzzle, and its solution",
      "e2lab generate --size 8x6 -o puzzle.json --solution solution.url",
      {{"--size", "N|WxH", fmt::format("From {} to {} a side", min_side, max_side), {}, {}, true},
       {"--colours", "N", "Default: about as many as make it hard"},
       {"--pins", "N", "Pin this many pieces of the solution (default 0)"},
       {"--seed", "N", "Default 1"},
       output_flag("Instance JSON (default: standard output)"),
       {"--solution", "FILE", "A link, or past 25 colours a piece/rotation grid"},
       force_flag()},
      generate};
}

}  // namespace e2lab
