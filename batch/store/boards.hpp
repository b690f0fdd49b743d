#pragma once

#include "src/formats/known_boards.hpp"

namespace e2lab {

/// A file of boards, a link or "-", as text for the readers. Of a results file that is a line of
/// JSON for each run, with its puzzle.
Source boards_text(const std::string& argument);

/// The same boards, to set others against.
KnownBoards known_boards(const std::string& argument, const ReadOptions& options);

}  // namespace e2lab
