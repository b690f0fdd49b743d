#include "batch/cli/board_input.hpp"

#include "src/formats/board_list.hpp"
#include "src/formats/json.hpp"
#include "src/puzzle/builtin.hpp"
#include "src/util/error.hpp"

namespace e2lab {
namespace {

Source source_of(const std::string& argument) {
  if (builtin_puzzles(argument).empty()) return read_argument(argument);
  return {argument, instance_json(one_puzzle(argument, {}))};
}

}  // namespace

Puzzle one_puzzle(const std::string& name, const ReadOptions& options) {
  const std::vector<Puzzle> puzzles = load_puzzles(name, options);
  if (puzzles.size() > 1)
    refuse("'{}' stands for {} puzzles; name one, such as {}", name, puzzles.size(),
           puzzles.front().name);
  return puzzles.front();
}

std::optional<Puzzle> named_puzzle(const std::string& name, const ReadOptions& options) {
  return name.empty() ? std::nullopt : std::optional(one_puzzle(name, options));
}

void BoardFlags::declare(Flags& flags, Takes takes) {
  if (takes == Takes::one) {
    flags.text("BOARD", "FILE|LINK|-", board_, "A board or a puzzle, in any format").required();
  } else {
    flags
        .texts("BOARD", "FILE|LINK|-", boards_,
               "Boards or puzzles, in any format; a file may hold one a line")
        .required();
  }
  puzzle_flag(flags, puzzle_,
              "Its pieces and pins (default: the official set if the pieces are those, else the "
              "board's own)");
  reading_.declare(flags);
}

std::vector<Source> BoardFlags::sources(const std::string& argument) {
  return split_boards(source_of(argument));
}

void BoardFlags::prepare() {
  if (prepared_) return;
  BoardInput& input = prepared_.emplace(BoardInput{reading_.options()});
  input.puzzle = named_puzzle(puzzle_, input.options);
  if (input.puzzle) input.options.expected = input.puzzle->grid;
}

BoardInput BoardFlags::read(const Source& source) {
  prepare();
  BoardInput input = *prepared_;
  input.document = read_document(source, input.options);
  if (input.options.clues && !input.puzzle) {
    Document& document = input.document;
    if (document.puzzle) document.puzzle = with_clues(*document.puzzle, input.options);
    if (!document.puzzle)
      input.puzzle = with_clues(puzzle_of(document, input.options), input.options);
  }
  return input;
}

BoardInput BoardFlags::read() {
  prepare();
  return read(source_of(board_));
}

void take_puzzle_from_start(Study& study, const Source& start, const ReadOptions& options) {
  Puzzle puzzle = read_start(start, std::nullopt, options).first;
  // A board with all five clues is one of `official`, whatever else its link pins.
  if (clues_held(puzzle, puzzle.edges(puzzle.pinned_board())) == 5) return;
  study.puzzles.clear();
  study.made_puzzles = {std::move(puzzle)};
}

}  // namespace e2lab
