#include "src/formats/colour_grids.hpp"

#include <algorithm>

#include "src/puzzle/score.hpp"
#include "src/util/error.hpp"

namespace e2lab {
namespace {

/// Four fields for each cell.
Edges edges_in(std::span<const Row> rows) {
  require_equal_rows(rows);
  const std::size_t numbers = rows[0].fields.size();
  if (numbers % 4 != 0) refuse("its rows have {} numbers, and not four for each cell", numbers);
  Edges edges(numbers / 4 * rows.size());
  for (std::size_t i = 0; i < 4 * edges.size(); ++i)
    edges[i / 4][i % 4] = rows[i / numbers].whole(i % numbers, 0, max_colour);
  return edges;
}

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

std::optional<Document> read_course_solution(const FieldTable& table, const ReadOptions& options) {
  const std::vector<Row>& counts = table.counts;
  if (counts.size() != 2 || counts[0].fields.size() + counts[1].fields.size() != 2 ||
      table.rows[0].fields.size() != 4 || table.rows[0].numbers() != 4)
    return std::nullopt;
  const int claimed = counts[0].whole(0, 0, 4 * max_side * max_side);
  const int side = counts[1].whole(0, 0, 4 * max_side * max_side);
  // A piece list may begin with its side and its number of colours.
  const bool may_list_pieces = claimed * claimed == std::ssize(table.rows);
  if (may_list_pieces && side != claimed) return std::nullopt;
  at_place(fmt::format("line {}", counts[1].line), [&] {
    require_size({side, side}, table.rows.size());
  });
  Document document{.grid = {side, side}, .edges = Edges(table.rows.size())};
  for (int index = 0; const auto& [up, down, left, right] : edges_in(table.rows))
    document.edges[course_cell(side, index++)] = {up, right, down, left};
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
  return rows.size() >= min_side && rows.size() <= max_side && rows[1].fields.size() >= 8 &&
         (rows[0].fields.size() % 4 == 0 || rows[1].fields.size() % 4 == 0);
}

Document read_editor_grid(const std::vector<Row>& rows) {
  const Grid grid{static_cast<int>(rows[0].fields.size() / 4), static_cast<int>(rows.size())};
  Edges edges = edges_in(rows);
  grid.validate();
  return {.grid = grid, .edges = std::move(edges)};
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
