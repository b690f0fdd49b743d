#include "batch/cli/board_input.hpp"

#include "batch/store/boards.hpp"
#include "src/formats/json.hpp"
#include "src/puzzle/builtin.hpp"
#include "src/util/error.hpp"

namespace e2lab {

Source read_boards(const std::string& argument) {
  if (builtin_puzzles(argument).empty()) return boards_text(argument);
  return {argument, instance_json(one_puzzle(argument, {}))};
}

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
    flags.text("BOARD", "FILE|LINK|-", board_, "A puzzle, or boards, in any format").required();
  } else {
    flags
        .texts("BOARD", "FILE|LINK|-", boards_,
               "Boards or puzzles, in any format; a file may hold many")
        .required();
  }
  puzzle_flag(flags, puzzle_,
              "Its pieces and pins (default: the official set if the pieces are those, else the "
              "board's own)");
  reading_.declare(flags);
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

BoardInput BoardFlags::read_best(const Source& boards) {
  prepare();
  return read(best_board(boards, prepared_->puzzle, prepared_->options));
}

void take_puzzle_from_start(Study& study, const Source& start, const ReadOptions& options) {
  Puzzle puzzle = read_start(start, std::nullopt, options).first;
  // A board with all five clues is one of `official`, whatever else its link pins.
  if (clues_held(puzzle, puzzle.edges(puzzle.pinned_board())) == 5) return;
  study.puzzles.clear();
  study.made_puzzles = {std::move(puzzle)};
}

}  // namespace e2lab
