#pragma once

#include "src/formats/piece_set.hpp"
#include "src/formats/table.hpp"

namespace e2lab {

/// A piece a line, under any of the headers in docs/formats.md.
Puzzle read_piece_list(const FieldTable& table, const ReadOptions& options);

/// Nothing if the rows have no word of 16 binary digits.
std::optional<Puzzle> read_binary_csv(const FieldTable& table);

/// `H = 3; W = 4; Pieces = [| 0,0,1,2 | ... |];`, or else nothing.
std::optional<Puzzle> read_minizinc(std::string_view text, const ReadOptions& options);

/// Whether the table reads as the pieces of a puzzle that has a solution.
bool lists_a_set(const FieldTable& table, const ReadOptions& options);

/// `W H`, then a piece a line: up, right, down, left. A comment says so if the pieces do not.
std::string piece_list(const Puzzle& puzzle);
/// Refuses what the format cannot say: a rectangle, or a pin on A1 at rotation 0.
std::string binary_csv(const Puzzle& puzzle);

}  // namespace e2lab
