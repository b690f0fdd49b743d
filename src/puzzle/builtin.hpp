#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "src/puzzle/puzzle.hpp"

namespace e2lab {

/// The official 256 pieces with the five clues pinned, the centre one first.
const Puzzle& official_puzzle();

std::vector<std::string> builtin_puzzle_names();

/// The puzzle of that name, the ten instances for `corners`, or nothing.
std::vector<Puzzle> builtin_puzzles(std::string_view name);

}  // namespace e2lab
