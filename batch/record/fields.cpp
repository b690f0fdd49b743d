#include "batch/record/fields.hpp"

#include <fmt/ranges.h>

#include <cmath>

#include "src/formats/letters.hpp"
#include "src/formats/link.hpp"
#include "src/formats/piece_grid.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

std::string csv_field(const std::string& text) {
  // A spreadsheet would run a field that starts like a formula, even inside quotes.
  const std::size_t first = text.find_first_not_of(' ');
  const bool formula = first != std::string_view::npos &&
                       std::string_view("=+-@").find(text[first]) != std::string_view::npos;
  if (!formula && text.find_first_of("\",;") == std::string_view::npos) return text;
  std::string field = formula ? "\"'" : "\"";
  for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
  return field + '"';
}

std::string csv_value(const JsonObject& value) {
  if (value.is_string()) return csv_field(value.get<std::string>());
  if (value.is_array()) return fmt::to_string(fmt::join(value.get<Board>(), " "));
  if (!value.is_number_float()) return value.is_null() ? "" : value.dump();
  return std::isfinite(value.get<double>()) ? fmt::to_string(value.get<double>()) : "";
}

}  // namespace

Fields& Fields::add_run(const Record& record, const Puzzle& puzzle) {
  for_each_of(columns_of<Record>, [&](const auto& column) {
    add(column.name, column.of(record));
    // Where they were first added, so that a new column moves no other.
    if (column.name == std::string_view("isa")) add_letters(puzzle, record.board);
    if (column.name == std::string_view("run_id")) add_codes(puzzle, record.board);
  });
  return *this;
}

Fields& Fields::add_key(const Record& record) {
  return add("variant", record.variant)
      .add("puzzle", record.puzzle)
      .add("seed", record.seed)
      .add("rules", record.rules)
      .add("frame", record.frame);
}

Fields& Fields::add_board(const Puzzle& puzzle, const Board& board, bool with_instance) {
  add_letters(puzzle, board).add_codes(puzzle, board);
  if (!with_instance) return *this;
  return add("width", puzzle.grid.width)
      .add("height", puzzle.grid.height)
      .add("board", board)
      .add("puzzle", JsonObject::parse(instance_json(puzzle)));
}

Fields& Fields::add_nearest(const std::optional<KnownBoards::Nearest>& nearest) {
  if (!nearest)
    return add("nearest", nullptr)
        .add("distance", nullptr)
        .add("nearest_source", nullptr)
        .add("new", true);
  const PlacedBoard& known = *nearest->board;
  // On one line, for a CSV. A board with foreign pieces has no placements to link.
  const bool linked = has_link(known.puzzle) && known.problems.empty();
  const bool lettered = known.puzzle.colours() <= max_letter_colour;
  return add("nearest", linked     ? viewer_link(known.puzzle, known.board)
                        : lettered ? letters_of(known.edges)
                                   : *nearest->source)
      .add("distance", nearest->distance)
      .add("nearest_source", *nearest->source)
      .add("new", nearest->distance > 0);
}

Fields& Fields::add_letters(const Puzzle& puzzle, const Board& board) {
  add("board_edges", nullptr).add("url", nullptr);
  if (board.empty()) return *this;
  if (puzzle.colours() <= max_letter_colour) add("board_edges", letters_of(puzzle.edges(board)));
  return has_link(puzzle) ? add("url", viewer_link(puzzle, board)) : *this;
}

Fields& Fields::add_codes(const Puzzle& puzzle, const Board& board) {
  if (has_link(puzzle) || board.empty())
    return add("width", nullptr).add("height", nullptr).add("board", nullptr);
  return add("width", puzzle.grid.width).add("height", puzzle.grid.height).add("board", board);
}

std::string Fields::json() const {
  JsonObject values = values_;
  if (values.value("frame", 0) < 0) values.erase("frame");
  for (const char* name : {"width", "height", "board"}) {
    if (values.contains(name) && values[name].is_null()) values.erase(name);
  }
  for (const char* name : {"origin", "source"}) {
    if (values.contains(name) && values[name] == JsonObject("")) values.erase(name);
  }
  return json_line(values);
}

std::string Fields::csv(bool header) const {
  std::vector<std::string> texts;
  for (const auto& [name, value] : values_.items())
    texts.push_back(header ? name : csv_value(value));
  return join(texts, ",");
}

std::string link_or_grid(const Puzzle& puzzle, const Board& board) {
  if (has_link(puzzle)) return viewer_link(puzzle, board);
  return puzzle.colours() <= max_letter_colour ? letters_of(puzzle.edges(board))
                                               : piece_grid(puzzle.grid, board);
}

std::string link_if_any(const Puzzle& puzzle, const Board& board) {
  return has_link(puzzle) ? viewer_link(puzzle, board) : "";
}

}  // namespace e2lab
