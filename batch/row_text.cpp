#include "batch/row_text.hpp"

#include <fmt/ranges.h>

#include "src/formats/link.hpp"

namespace e2lab {
namespace {

std::string csv_field(std::string_view text) {
  // A spreadsheet would run a field that starts like a formula, even inside quotes.
  const std::size_t first = text.find_first_not_of(' ');
  const bool formula = first != std::string_view::npos &&
                       std::string_view("=+-@").find(text[first]) != std::string_view::npos;
  if (!formula && text.find_first_of("\",;") == std::string_view::npos) return std::string(text);
  std::string field = formula ? "\"'" : "\"";
  for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
  return field + '"';
}

}  // namespace

RowText& RowText::add(std::string_view name, std::string_view text) {
  return add_verbatim(name, format_ == Format::csv ? csv_field(text) : json_string(text));
}

RowText& RowText::add_missing(std::string_view name) {
  return add_verbatim(name, format_ == Format::csv ? "" : "null");
}

RowText& RowText::add_verbatim(std::string_view name, std::string_view text) {
  if (!header_.empty()) {
    header_ += ',';
    text_ += ',';
  }
  header_ += name;
  if (format_ == Format::jsonl) text_.append("\"").append(name).append("\":");
  text_ += text;
  return *this;
}

RowText& RowText::add_record(const Record& record) {
  for_each_of(columns_of<Record>, [&](const auto& column) {
    if (format_ == Format::jsonl && record.frame < 0 && column.name == std::string_view("frame"))
      return;
    add(column.name, column.of(record));
  });
  return *this;
}

RowText& RowText::add_key(const Record& record) {
  add("variant", record.variant)
      .add("puzzle", record.puzzle)
      .add("seed", record.seed)
      .add("rules", record.rules);
  return format_ == Format::jsonl && record.frame < 0 ? *this : add("frame", record.frame);
}

RowText& RowText::add_board(const Puzzle& puzzle, const Board& board) {
  if (puzzle.colours() <= max_letter_colour) {
    return add("board_edges", letters_of(puzzle.edges(board)))
        .add("url", viewer_link(puzzle, board));
  }
  add_missing("board_edges").add_missing("url");
  if (format_ == Format::csv) return *this;
  return add("width", puzzle.grid.width)
      .add("height", puzzle.grid.height)
      .add_verbatim("board", fmt::format("[{}]", fmt::join(board, ",")));
}

std::string RowText::line() const { return format_ == Format::csv ? text_ : '{' + text_ + '}'; }

std::string record_json(const Record& record, const Puzzle& puzzle) {
  return RowText().add_record(record).add_board(puzzle, record.board).line();
}

std::string link_if_any(const Puzzle& puzzle, const Board& board) {
  return puzzle.colours() <= max_letter_colour ? viewer_link(puzzle, board) : "";
}

}  // namespace e2lab
