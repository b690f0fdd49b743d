#pragma once

#include <string>

#include "src/puzzle/puzzle.hpp"

namespace e2lab {

/// Each side as its letter, `.` for grey, and `#` on every break.
std::string draw_text(Grid grid, const Edges& edges, bool coloured);

/// Four triangles a piece, with a bar on every break and a ring on every pin.
std::string draw_svg(const Puzzle& puzzle, const Edges& edges);
/// Whether `draw_svg` wrote this text, in this release or an earlier one.
bool is_drawn_board(std::string_view text);

}  // namespace e2lab
