#pragma once

#include "batch/plan/plan.hpp"

namespace e2lab {

/// Prints a record as JSON, or as a few lines with the score, the clues and the link.
/// `repeat` is a command that gives the board again. A board that equals `start` is no find.
void print_record(const Record& record, const Puzzle& puzzle, bool json,
                  const std::string& repeat = "", const Board& start = {});
/// For a run that the file at `path` has already. It stands in for a second run, so that no board
/// is printed that the file does not hold.
void warn_of_stored(const Record& record, const std::string& path);

}  // namespace e2lab
