#include "src/formats/colour_grids.hpp"

#include <algorithm>

#include "src/puzzle/score.hpp"
#include "src/util/error.hpp"

namespace e2lab {
namespace {

constexpr std::array<int, 4> course_sides = {0, 2, 3, 1};

/// The cell on that line of a course solution.
int course_cell(int side, int index) { return (side - 1 - index / side) * side + index % side; }

int conflicts(Grid grid, const Edges& edges) {
  const auto differs = [&](const Seam& seam) {
    return edges[seam.cell][seam.side] !=
           edges[grid.neighbour(seam.cell, seam.side)][opposite(seam.side)];
  };
  return rim_faults(grid, edges) +
         static_cast<int>(std::ranges::count_if(breaks(grid, edges), differs));
}

}  // namespace

std::optional<Document> read_course_solution(const std::vector<Row>& rows,
                                             const ReadOptions& options) {
  if (rows.size() < 4 || rows[0].fields.size() != 1 || rows[1].fields.size() != 1 ||
      rows[2].fields.size() != 4)
    return std::nullopt;
  const int claimed = rows[0].whole(0, 0, 4 * max_side * max_side);
  const int side = rows[1].whole(0, 0, 4 * max_side * max_side);
  // A piece list may begin with its side and its number of colours.
  const bool may_list_pieces = claimed * claimed == std::ssize(rows) - 2;
  if (may_list_pieces && side != claimed) return std::nullopt;
  Document document{.grid = {side, side}};
  require_size(rows[1], document.grid, rows.size() - 2);
  document.edges.resize(rows.size() - 2);
  require_equal_rows({rows.begin() + 2, rows.end()});
  for (int i = 0; i < 4 * side * side; ++i)
    document.edges[course_cell(side, i / 4)][course_sides[i % 4]] =
        rows[i / 4 + 2].whole(i % 4, 0, max_colour);
  const int found = conflicts(document.grid, document.edges);
  if (may_list_pieces && found != claimed && rim_faults(document.grid, document.edges) > 0)
    return std::nullopt;
  if (found != claimed)
    options.warn(fmt::format("it claims {} conflicts, but has {}", claimed, found));
  return document;
}

std::string course_solution(Grid grid, const Edges& edges) {
  if (grid.width != grid.height)
    refuse("a course solution cannot describe a {}x{} board; use a link or an Editor grid",
           grid.width, grid.height);
  std::string text = fmt::format("{}\n{}", conflicts(grid, edges), grid.width);
  for (int index = 0; index < grid.cells(); ++index) {
    const auto [up, right, down, left] = edges[course_cell(grid.width, index)];
    text += fmt::format("\n{} {} {} {}", up, down, left, right);
  }
  return text;
}

bool is_editor_grid(const std::vector<Row>& rows) {
  return rows.size() >= min_side && rows.size() <= max_side + 1 && rows[1].fields.size() >= 8 &&
         (rows[0].fields.size() % 4 == 0 || rows[1].fields.size() % 4 == 0);
}

Document read_editor_grid(std::vector<Row> rows) {
  if (rows[0].fields.size() <= 2) rows.erase(rows.begin());  // a size, which the rows tell anyway
  require_equal_rows(rows);
  const std::size_t numbers = rows[0].fields.size();
  if (numbers % 4 != 0) refuse("its rows have {} numbers, and not four for each cell", numbers);
  Document document{.grid = {static_cast<int>(numbers / 4), static_cast<int>(rows.size())}};
  document.grid.validate();
  document.edges.resize(document.grid.cells());
  for (std::size_t i = 0; i < 4 * document.edges.size(); ++i)
    document.edges[i / 4][i % 4] = rows[i / numbers].whole(i % numbers, 0, max_colour);
  return document;
}

std::string editor_grid(Grid grid, const Edges& edges) {
  std::string text;
  for (int cell = 0; cell < grid.cells(); ++cell) {
    if (cell > 0) text += cell % grid.width == 0 ? '\n' : ' ';
    const auto [up, right, down, left] = edges[cell];
    text += fmt::format("{} {} {} {}", up, right, down, left);
  }
  return text;
}

}  // namespace e2lab
