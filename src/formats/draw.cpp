#include "src/formats/draw.hpp"

#include <fmt/format.h>

#include <map>

#include "src/puzzle/score.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

constexpr std::string_view colour_letters =
    ".bcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+*";
static_assert(colour_letters.size() == max_colour + 1);

// No strong red, which is kept for the breaks.
std::string svg_colour(int colour) {
  if (colour == grey) return "#8b8f98";
  return fmt::format("hsl({},{}%,{}%)", 30 + colour * 113 % 290, 40 + colour % 2 * 20,
                     52 + colour % 3 * 14);
}

}  // namespace

std::string draw_text(Grid grid, const Edges& edges, bool coloured) {
  // A piece takes three lines and five columns; the next line and column are its seams.
  std::vector<std::string> lines(4 * grid.height - 1, std::string(6 * grid.width - 1, ' '));
  const auto at = [&](int cell, int side, int reach) -> char& {
    const int down = std::array{-1, 0, 1, 0}[side] * reach;
    const int right = std::array{0, 1, 0, -1}[side] * (reach + 1);
    return lines[cell / grid.width * 4 + 1 + down][cell % grid.width * 6 + 2 + right];
  };
  for (int cell = 0; cell < grid.cells(); ++cell) {
    for (int side = 0; side < 4 && edges[cell] != Sides{}; ++side)
      at(cell, side, 1) = colour_letters[edges[cell][side]];
  }
  for (const auto [cell, side] : breaks(grid, edges)) at(cell, side, 2) = '#';

  std::string text;
  for (const std::string& line : lines) {
    for (const char letter : line.substr(0, line.find_last_not_of(' ') + 1)) {
      const std::size_t colour = colour_letters.find(letter);
      if (coloured && letter == '#') {
        text += "\x1b[1;97;41m#\x1b[0m";
      } else if (coloured && colour != std::string_view::npos && colour != grey) {
        text += fmt::format("\x1b[38;5;{}m{}\x1b[0m", 28 + colour * 37 % 160, letter);
      } else {
        text += letter;
      }
    }
    text += '\n';
  }
  return text;
}

bool is_drawn_board(std::string_view text) {
  return text.starts_with(R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 )") &&
         text.find(R"(<path class="breaks" stroke=)") != std::string_view::npos;
}

std::string draw_svg(const Puzzle& puzzle, const Edges& edges) {
  const Grid grid = puzzle.grid;
  const auto centre = [&](int cell) {
    return fmt::format("M{} {}", cell % grid.width * 2 + 1, cell / grid.width * 2 + 1);
  };
  constexpr std::array<std::string_view, 4> triangles = {"l-1-1h2z", "l1-1v2z", "l-1 1h2z",
                                                         "l-1-1v2z"};
  std::map<int, std::string> paths;
  for (int cell = 0; cell < grid.cells(); ++cell) {
    for (int side = 0; side < 4 && edges[cell] != Sides{}; ++side)
      (paths[edges[cell][side]] += centre(cell)) += triangles[side];
  }
  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {} {}" role="img"><title>{}: {} of {}</title>)",
      2 * grid.width, 2 * grid.height, escape_markup(puzzle.name), score(grid, edges),
      grid.max_score());
  for (const auto& [colour, path] : paths)
    svg += fmt::format(R"(<path fill="{}" d="{}"/>)", svg_colour(colour), path);

  std::string lines;
  for (int x = 0; x <= grid.width; ++x) lines += fmt::format("M{} 0v{}", 2 * x, 2 * grid.height);
  for (int y = 0; y <= grid.height; ++y) lines += fmt::format("M0 {}h{}", 2 * y, 2 * grid.width);
  for (const Pin& pin : puzzle.pins)
    lines += centre(pin.cell) + "m-.3 0a.3 .3 0 1 0 .6 0a.3 .3 0 1 0-.6 0";
  std::string bars;
  for (const auto [cell, side] : breaks(grid, edges))
    bars += centre(cell) + (side == 1 ? "m1-.8v1.6" : "m-.8 1h1.6");
  return svg +
         fmt::format(
             R"(<g fill="none" stroke-linecap="round"><path stroke="#222" stroke-width=".06" d="{0}"/>)"
             R"(<path stroke="#fff" stroke-width=".5" d="{1}"/><path class="breaks" stroke="#e00" stroke-width=".3" d="{1}"/></g></svg>)",
             lines, bars);
}

}  // namespace e2lab
