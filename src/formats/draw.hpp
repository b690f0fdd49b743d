#pragma once

#include <string>

#include "src/puzzle/puzzle.hpp"

namespace e2lab {

enum class Picture : std::uint8_t { board, pieces };

/// Each side as its letter, and `.` for grey. A board has `#` on every break; loose pieces each
/// have their number under them.
std::string draw_text(Grid grid, const Edges& edges, bool coloured,
                      Picture picture = Picture::board);

/// Four triangles a piece, with a bar on every break and a ring on every pin. The puzzle's
/// `pieces` come in their order, under the board if it has any pins.
std::string draw_svg(const Puzzle& puzzle, const Edges& edges, Picture picture = Picture::board);
/// Whether `draw_svg` wrote this text, in this release or an earlier one.
bool is_drawn_board(std::string_view text);

}  // namespace e2lab
