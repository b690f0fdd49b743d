#pragma once

#include <cstdint>

#include "src/formats/source.hpp"

namespace e2lab {

/// What to take from JSON that has both.
enum class Wanted : std::uint8_t { boards, puzzles };

/// Each board of a file that has several links or lines of letters, of an exported table, or of any
/// JSON, named after its place. Any other file comes back as it is.
std::vector<Source> split_boards(const Source& source, Wanted wanted = Wanted::boards);

/// The same, but it refuses several.
Source only_item(const Source& source, Wanted wanted);

}  // namespace e2lab
