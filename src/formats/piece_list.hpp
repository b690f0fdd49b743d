#pragma once

#include "src/formats/piece_set.hpp"
#include "src/formats/table.hpp"

namespace e2lab {

/// A piece a line, under any of the headers in docs/formats.md.
Puzzle read_piece_list(const FieldTable& table, const ReadOptions& options);

/// Whether the table reads as the pieces of a puzzle that has a solution.
bool lists_a_set(const FieldTable& table, const ReadOptions& options);

/// `W H`, then a piece a line: up, right, down, left.
std::string piece_list(const Puzzle& puzzle);

}  // namespace e2lab
