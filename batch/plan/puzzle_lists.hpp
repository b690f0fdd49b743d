#pragma once

#include "batch/plan/toml_value.hpp"
#include "batch/record/seeds.hpp"
#include "src/puzzle/puzzle.hpp"

// The ways to name many puzzles at once.

namespace e2lab {

Seeds seeds_in(const TomlValue& list);

/// The files that a pattern with `*`, `?` or `[` stands for, in order. Anything else, and the name
/// of a file that exists, comes back as it is.
std::vector<std::string> matching_files(const std::string& pattern);

/// The puzzles of a study's `generate` tables: each crosses its sizes, colours, pins and seeds.
std::vector<Puzzle> generated_puzzles(const TomlValue& tables);

}  // namespace e2lab
