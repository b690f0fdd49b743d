#include "src/formats/document.hpp"

#include <algorithm>
#include <filesystem>

#include "src/formats/json.hpp"
#include "src/formats/link.hpp"
#include "src/formats/piece_list.hpp"
#include "src/formats/tables.hpp"
#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

Document read_any_format(std::string_view text, const ReadOptions& options) {
  const std::vector<Line> lines = content_lines(text);
  if (lines.empty()) refuse("it holds no puzzle and no board");
  if (lines[0].text.starts_with('{')) return read_json(text, options);
  if (text.find("board_edges=") != std::string_view::npos) return read_link(text, options);

  const std::vector<Row> rows = table_rows(lines);
  if (std::ranges::any_of(rows, is_binary_row)) return {.puzzle = read_binary_csv(rows)};
  if (std::ranges::any_of(rows, is_grid_row)) return read_grid(rows);
  if (!rows.empty()) return {.puzzle = read_piece_list(rows, options)};

  const auto boards = std::ranges::count_if(lines, is_letters, &Line::text);
  if (boards > 1) refuse("it holds {} lines of letters; give one board, on one line", boards);
  if (boards == 1)
    return read_letters(std::ranges::find_if(lines, is_letters, &Line::text)->text, {}, options);
  refuse(
      "line {}: '{}' starts no known format: JSON, a link with board_edges, letters a to z, a "
      "piece list, binary CSV or a piece/rotation grid",
      lines[0].number, excerpt(lines[0].text));
}

void warn_of_odd_colours(const Puzzle& puzzle, const ReadOptions& options) {
  if (const int odd = odd_colours(puzzle.pieces); odd > 0) {
    options.warn(
        fmt::format("{} colours occur an odd number of times, so no perfect board exists; is a "
                    "piece mistyped or the file cut short?",
                    odd));
  }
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
      warn_of_odd_colours(*document.puzzle, placed);
    }
    return document;
  });
}

}  // namespace e2lab
