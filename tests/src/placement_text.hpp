#pragma once

#include <map>

#include "src/formats/columns.hpp"
#include "src/puzzle/puzzle.hpp"
#include "src/util/text.hpp"

namespace e2lab {

/// A line for each piece of `board`, as `columns` describe it.
inline std::string placement_text(Grid grid, const Board& board, const Columns& columns,
                                  std::string_view separator = " ") {
  std::map<int, std::string> lines;
  for (int cell = 0; cell < grid.cells(); ++cell) {
    if (board[cell] == no_piece) continue;
    std::vector<std::string> fields;
    for (const auto& [role, base, from_bottom, turning] : columns) {
      int value = role == Role::piece    ? piece_of(board[cell])
                  : role == Role::column ? cell % grid.width
                                         : cell;
      if (role == Role::row)
        value =
            from_bottom.value_or(false) ? grid.height - 1 - cell / grid.width : cell / grid.width;
      if (turning)
        value = (rotation_of(board[cell]) - turning->offset) * (turning->clockwise ? 1 : -1) & 3;
      fields.push_back(std::to_string(value + base.value_or(0)));
    }
    lines[columns.find(Role::piece) < 0 ? piece_of(board[cell]) : cell] = join(fields, separator);
  }
  std::string text;
  for (const auto& entry : lines) text += entry.second + '\n';
  return text;
}

}  // namespace e2lab
