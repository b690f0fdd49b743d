#pragma once

#include <optional>

#include "batch/cli/shared_flags.hpp"
#include "src/formats/start.hpp"

namespace e2lab {

/// What an argument that stands for boards holds: one board or many, as text. Every command gets
/// its boards through this. `split_boards` then gives each, and `read_start` takes the best.
/// A built-in puzzle's name stands for that puzzle.
Source read_boards(const std::string& argument);

/// Refuses a name that stands for several puzzles.
Puzzle one_puzzle(const std::string& name, const ReadOptions& options);
/// Nothing if `--puzzle` was not given.
std::optional<Puzzle> named_puzzle(const std::string& name, const ReadOptions& options);

/// A board that the user named, with its `--puzzle`.
struct BoardInput {
  [[nodiscard]] PlacedBoard placed() const {
    return place_board(document, puzzle ? &*puzzle : nullptr, options);
  }

  ReadOptions options;
  std::optional<Puzzle> puzzle;
  Document document;
};

/// The BOARD argument of `verify`, `show` and `convert`, and how to read it.
class BoardFlags {
 public:
  enum class Takes : std::uint8_t { one, several };
  void declare(Flags& flags, Takes takes = Takes::one);

  [[nodiscard]] const std::string& argument() const { return board_; }
  [[nodiscard]] const Words& arguments() const { return boards_; }
  [[nodiscard]] BoardInput read(const Source& source);
  /// For a command that takes one board: the best of those in its argument.
  [[nodiscard]] BoardInput read_best(const Source& boards);
  /// Reads `--puzzle`, once.
  void prepare();

 private:
  std::string board_;
  Words boards_;
  std::string puzzle_;
  ReadingFlags reading_;
  std::optional<BoardInput> prepared_;
};

/// Where `--start` comes without `--puzzle`, makes the board's own puzzle the study's.
void take_puzzle_from_start(Study& study, const Source& start, const ReadOptions& options);

}  // namespace e2lab
