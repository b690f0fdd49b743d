#pragma once

#include "src/formats/source.hpp"

namespace e2lab {

/// Each board of a file that has several links, lines of letters or lines of JSON, named after its
/// line. Any other file comes back as it is.
std::vector<Source> split_boards(Source source);

}  // namespace e2lab
