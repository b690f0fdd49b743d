#include "src/engine/polish.hpp"

#include <algorithm>

namespace e2lab {

std::vector<int> Window::free_cells(const Puzzle& puzzle) const {
  std::vector<int> cells;
  for (int y = top; y < top + height; ++y) {
    for (int x = left; x < left + width; ++x) cells.push_back(y * puzzle.grid.width + x);
  }
  for (const Pin& pin : puzzle.pins) std::erase(cells, pin.cell);
  return cells;
}

std::string Window::text(Grid grid) const {
  const int first = top * grid.width + left;
  return grid.describe(first) + ':' + grid.describe(first + (height - 1) * grid.width + width - 1);
}

std::vector<Window> squares(Grid grid, int side) {
  const int width = std::min(side, grid.width);
  const int height = std::min(side, grid.height);
  std::vector<Window> windows;
  for (int top = 0; top + height <= grid.height; ++top) {
    for (int left = 0; left + width <= grid.width; ++left)
      windows.push_back({left, top, width, height});
  }
  return windows;
}

std::vector<Window> beam_windows(Grid grid) {
  const auto [width, height] = grid;
  std::vector<Window> windows;
  for (int ring = 1; ring < grid.rings() - 1; ++ring)
    windows.push_back({ring, ring, width - 2 * ring, height - 2 * ring});
  for (int quarters = 3; quarters > 0; --quarters) {
    const int across = (width * quarters + 3) / 4;
    const int down = (height * quarters + 3) / 4;
    for (const bool far : {false, true}) {
      const int top = far ? height - down : 0;
      windows.push_back({0, top, width, down});
      windows.push_back({far ? width - across : 0, 0, across, height});
      for (const int left : {0, width - across}) windows.push_back({left, top, across, down});
    }
  }
  return windows;
}

}  // namespace e2lab
