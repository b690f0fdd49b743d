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

/// Grey, and then fills that a search set as far apart as it could in CIELAB, for normal sight and
/// for each of the three kinds of colour blindness (Machado and others, 2009). None is a strong
/// red, which is kept for the breaks.
constexpr std::array<unsigned, max_colour + 1> fills = {
    0x8b8f98, 0x992211, 0x550066, 0x00ee88, 0xffee44, 0xee99ff, 0x6677ff, 0x004433,
    0xff8855, 0x7733bb, 0xbbffcc, 0xddaa11, 0xaa6600, 0xaaccbb, 0x336699, 0xddff77,
    0x775566, 0x00aa77, 0x551100, 0x001188, 0xff4466, 0x99ffff, 0x557744, 0xbb99cc,
    0xcc55cc, 0x332244, 0xaa0088, 0xaa88ff, 0xddccff, 0x882244, 0x669933, 0x88cc99,
    0xeecc55, 0xcc3344, 0x663366, 0x88ff88, 0x553399, 0x77cccc, 0x5588aa, 0x445511,
    0xaabb66, 0x0055dd, 0xaa9900, 0xcc2277, 0xaa44cc, 0xccffaa, 0xffdddd, 0x770022,
    0x5555aa, 0x99eeaa, 0xbb7766, 0x4499dd, 0xcc9999, 0x66bb77, 0x886622, 0xcc7733,
    0x22ffdd, 0x996688, 0x6677bb, 0x99cc33, 0x440077, 0xddaaee, 0xcccc66, 0xbbdd33};

bool is_dark(unsigned fill) {
  return 3 * (fill >> 16U) + 6 * (fill >> 8U & 255U) + (fill & 255U) < 1150;
}

/// Each side's letter, as in a link, for where the fills are not enough.
std::string svg_letters(Grid grid, const Edges& edges) {
  struct Text {
    std::string x, y, letters;
  };
  std::array<Text, 2> by_ink;
  for (int cell = 0; cell < grid.cells(); ++cell) {
    for (int side = 0; side < 4; ++side) {
      const Colour colour = edges[cell][side];
      if (colour == grey) continue;
      Text& text = by_ink[is_dark(fills[colour]) ? 1 : 0];
      text.x += fmt::format("{} ", cell % grid.width * 40 + 20 + std::array{0, 13, 0, -13}[side]);
      text.y += fmt::format("{} ", cell / grid.width * 40 + 23 + std::array{-13, 0, 13, 0}[side]);
      text.letters += colour_letters[colour];
    }
  }
  std::string svg =
      R"svg(<g transform="scale(.05)" font-size="10" font-family="sans-serif" text-anchor="middle">)svg";
  for (const Text& text : by_ink)
    svg += fmt::format(R"(<text x="{}" y="{}" fill="{}">{}</text>)", trim(text.x), trim(text.y),
                       &text == by_ink.data() ? "#000" : "#fff", text.letters);
  return svg + "</g>";
}

std::string svg_cells(Grid grid, const Edges& edges, const std::vector<Pin>& pins,
                      const std::vector<Seam>& broken) {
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
  std::string svg;
  for (const auto& [colour, path] : paths)
    svg += fmt::format(R"(<path fill="#{:06x}" d="{}"/>)", fills[colour], path);
  svg += svg_letters(grid, edges);

  std::string lines;
  for (int x = 0; x <= grid.width; ++x) lines += fmt::format("M{} 0v{}", 2 * x, 2 * grid.height);
  for (int y = 0; y <= grid.height; ++y) lines += fmt::format("M0 {}h{}", 2 * y, 2 * grid.width);
  for (const Pin& pin : pins)
    lines += centre(pin.cell) + "m-.3 0a.3 .3 0 1 0 .6 0a.3 .3 0 1 0-.6 0";
  std::string bars;
  for (const auto [cell, side] : broken)
    bars += centre(cell) + (side == 1 ? "m1-.8v1.6" : "m-.8 1h1.6");
  return svg +
         fmt::format(
             R"(<g fill="none" stroke-linecap="round"><path stroke="#222" stroke-width=".06" d="{0}"/>)"
             R"(<path stroke="#fff" stroke-width=".5" d="{1}"/><path class="breaks" stroke="#e00" stroke-width=".3" d="{1}"/></g>)",
             lines, bars);
}

constexpr std::string_view svg_start = R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 )";

}  // namespace

std::string draw_text(Grid grid, const Edges& edges, bool coloured, Picture picture) {
  const bool as_board = picture == Picture::board;
  // A piece takes three lines and five columns; the next line and column are its seams.
  std::vector<std::string> lines(4 * grid.height - (as_board ? 1 : 0),
                                 std::string(6 * grid.width - 1, ' '));
  const auto at = [&](int cell, int side, int reach) -> char& {
    const int down = std::array{-1, 0, 1, 0}[side] * reach;
    const int right = std::array{0, 1, 0, -1}[side] * (reach + 1);
    return lines[cell / grid.width * 4 + 1 + down][cell % grid.width * 6 + 2 + right];
  };
  for (int cell = 0; cell < grid.cells(); ++cell) {
    for (int side = 0; side < 4 && edges[cell] != Sides{}; ++side)
      at(cell, side, 1) = colour_letters[edges[cell][side]];
  }
  for (const auto [cell, side] : as_board ? breaks(grid, edges) : std::vector<Seam>())
    at(cell, side, 2) = '#';
  for (int cell = 0; !as_board && cell < grid.cells(); ++cell)
    fmt::format_to(&at(cell, 2, 2) - 2, "{:^5}", cell + 1);

  std::string text;
  for (const std::string& line : lines) {
    const bool has_sides = (&line - lines.data()) % 4 != 3;
    for (const char letter : line.substr(0, line.find_last_not_of(' ') + 1)) {
      const std::size_t colour = colour_letters.find(letter);
      if (coloured && letter == '#') {
        text += "\x1b[1;97;41m#\x1b[0m";
      } else if (coloured && has_sides && colour != std::string_view::npos && colour != grey) {
        text += fmt::format("\x1b[38;5;{}m{}\x1b[0m", 28 + colour * 37 % 160, letter);
      } else {
        text += letter;
      }
    }
    text += '\n';
  }
  return text;
}

std::string draw_svg(const Puzzle& puzzle, const Edges& edges, Picture picture) {
  const Grid grid = puzzle.grid;
  const bool with_board = picture == Picture::board || !puzzle.pins.empty();
  std::string cells = with_board ? svg_cells(grid, edges, puzzle.pins, breaks(grid, edges)) : "";
  const int top = picture == Picture::pieces && with_board ? 2 * grid.height + 2 : 0;
  if (picture == Picture::pieces)
    cells += fmt::format(R"svg(<g transform="translate(0 {})">{}</g>)svg", top,
                         svg_cells(grid, puzzle.pieces, {}, {}));
  const std::string title = fmt::format("{} of {}", score(grid, edges), grid.max_score());
  return fmt::format(R"({}{} {}" role="img"><title>{}: {}</title>{}</svg>)", svg_start,
                     2 * grid.width, top + 2 * grid.height, escape_markup(puzzle.name),
                     with_board ? title : "its pieces", cells);
}

bool is_drawn_board(std::string_view text) {
  return text.starts_with(svg_start) &&
         text.find(R"(<path class="breaks" stroke=)") != std::string_view::npos;
}

}  // namespace e2lab
