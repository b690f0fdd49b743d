#pragma once

#include "src/formats/document.hpp"

// A board as four letters a cell, with `a` for grey.

namespace e2lab {

inline constexpr int max_letter_colour = 25;

/// `grid` may be empty: the size then comes from the puzzle, or from the letters.
Document read_letters(std::string_view letters, Grid grid, const ReadOptions& options);

/// The size in which these letters have a grey rim, or else a square; nothing if that is open.
std::optional<Grid> size_of_letters(std::string_view letters);

/// Whether these letters alone are a full board with a grey rim.
bool is_whole_board(std::string_view letters);

/// Letters on one line, wrapped over several, or a row of the board on each. Nothing if there are
/// none.
std::optional<Document> read_lines_of_letters(const std::vector<Line>& lines,
                                              const ReadOptions& options);

/// Refuses a colour past `max_letter_colour`.
std::string letters_of(const Edges& edges);

}  // namespace e2lab
