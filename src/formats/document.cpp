#include "src/formats/document.hpp"

#include <algorithm>
#include <filesystem>

#include "src/formats/colour_grids.hpp"
#include "src/formats/json.hpp"
#include "src/formats/letters.hpp"
#include "src/formats/link.hpp"
#include "src/formats/piece_grid.hpp"
#include "src/formats/piece_list.hpp"
#include "src/formats/placements.hpp"
#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

Document read_table(const FieldTable& table, const ReadOptions& options) {
  const std::vector<Row>& rows = table.rows;
  if (table.header.empty()) {
    if (auto puzzle = read_binary_csv(table)) return {.puzzle = std::move(puzzle)};
    if (std::ranges::any_of(rows, is_grid_row)) return read_grid(rows, options);
    if (auto board = read_course_solution(table, options)) return *std::move(board);
    if (options.placement_columns.empty()) refuse_grid_of_ids(rows);
  }
  const bool places = lists_placements(table, options);
  if (!places && table.header.empty() &&
      options.piece_columns.size() != rows.back().fields.size() && is_editor_grid(rows))
    return read_editor_grid(rows);
  const bool pieces = !places || lists_a_set(table, options);
  // A piece list may say where its pieces lie too, in columns beside its sides and its ids.
  Document document;
  if (!pieces || placement_columns(table, options).size() > 5)
    document = read_placement_table(table, options);
  if (pieces) document.puzzle = read_piece_list(table, options);
  return document;
}

Document read_any_format(std::string_view whole_text, const ReadOptions& options) {
  require_within_limits(whole_text, max_source_bytes);
  const std::string text = unfenced(whole_text);
  const std::vector<Line> lines = lines_of(text);
  const auto first = std::ranges::find(lines, false, &Line::comment);
  if (is_json(text)) return read_json(text, options);
  if (holds_a_link(whole_text)) return read_link(whole_text, options);
  if (first == lines.end()) refuse("it holds no puzzle and no board");
  if (auto puzzle = read_minizinc(text, options)) return {.puzzle = std::move(puzzle)};
  if (const FieldTable table(lines); !table.rows.empty()) return read_table(table, options);
  if (auto board = read_lines_of_letters(lines, options)) return *std::move(board);
  refuse(
      "line {}: '{}' starts no known format: JSON, a link with board_edges, letters a to z, a "
      "piece list, a list of placements, or a grid of pieces or colours",
      first->number, excerpt(first->text));
}

}  // namespace

ReadOptions ReadOptions::at(const std::string& place) const {
  ReadOptions placed = *this;
  placed.warn = [place, outer = warn](const std::string& text) { outer(place + ": " + text); };
  return placed;
}

Document read_document(const Source& source, const ReadOptions& options) {
  return at_place(source.name, [&] {
    const ReadOptions placed = options.at(source.name);
    Document document = read_any_format(source.text, placed);
    document.source = source.name;
    if (document.name.empty()) document.name = std::filesystem::path(source.name).stem();
    if (document.puzzle) {
      document.puzzle->name = document.name;
      document.puzzle->validate();
      document.grid = document.puzzle->grid;
      warn_if_unsolvable(document.puzzle->pieces, placed);
    }
    return document;
  });
}

}  // namespace e2lab
