#pragma once

#include "src/formats/document.hpp"

namespace e2lab {

bool is_minizinc(std::string_view text);
/// `H = 3; W = 4; Pieces = [| 0,0,1,2 | ... |];`
Puzzle read_minizinc(const std::vector<Line>& lines, const ReadOptions& options);

}  // namespace e2lab
