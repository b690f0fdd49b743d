#pragma once

#include "src/formats/source.hpp"

namespace e2lab {

/// A file of boards, a link or "-", as text for the readers. Of a results file that is a line of
/// JSON for each run, with its puzzle.
Source boards_text(const std::string& argument);

}  // namespace e2lab
