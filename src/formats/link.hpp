#pragma once

#include "src/formats/document.hpp"

namespace e2lab {

/// Text that holds one viewer link, or just its parameters.
Document read_link(std::string_view text, const ReadOptions& options);

enum class Viewer : std::uint8_t { eternity2_dev, bucas };

/// The pins that `board` holds become hints.
std::string viewer_link(const Puzzle& puzzle, const Board& board,
                        Viewer viewer = Viewer::eternity2_dev);

}  // namespace e2lab
