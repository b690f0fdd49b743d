#pragma once

#include "src/formats/document.hpp"
#include "src/formats/table.hpp"

// Boards that give each cell's colours as numbers, with 0 for grey.

namespace e2lab {

/// The solutions of a university course: the number of conflicts, the side, and then a cell a line
/// as up, down, left, right, with the bottom row first. Nothing if the rows are not that.
std::optional<Document> read_course_solution(const FieldTable& table, const ReadOptions& options);
/// Refuses a rectangle.
std::string course_solution(Grid grid, const Edges& edges);

/// The Eternity II Editor's: a line for each row, with each cell as up, right, down, left.
bool is_editor_grid(const std::vector<Row>& rows);
Document read_editor_grid(const std::vector<Row>& rows);
std::string editor_grid(Grid grid, const Edges& edges);

}  // namespace e2lab
