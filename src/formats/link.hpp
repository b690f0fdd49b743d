#pragma once

#include "src/formats/document.hpp"

// Viewer links, and the letters inside them.

namespace e2lab {

inline constexpr int max_letter_colour = 25;

/// `grid` may be empty: the size then comes from the puzzle, or from the letters.
Document read_letters(std::string_view letters, Grid grid, const ReadOptions& options);
/// Text that holds one link, or just its parameters.
Document read_link(std::string_view text, const ReadOptions& options);

/// Refuses a colour past `max_letter_colour`.
std::string letters_of(const Edges& edges);

enum class Viewer : std::uint8_t { eternity2_dev, bucas };
/// The pins that `board` holds become hints.
std::string viewer_link(const Puzzle& puzzle, const Board& board,
                        Viewer viewer = Viewer::eternity2_dev);

}  // namespace e2lab
