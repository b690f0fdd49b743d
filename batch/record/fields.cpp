#include "batch/record/fields.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "src/formats/json.hpp"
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

template <class Value>
std::string csv_field(const Value& value) {
  if constexpr (std::is_arithmetic_v<Value>) {
    if (std::isfinite(static_cast<double>(value))) return fmt::to_string(value);
  }
  return "";
}

Fields::In frame_in(const Record& record) {
  return record.frame < 0 ? Fields::In::csv : Fields::In::both;
}

}  // namespace

Fields& Fields::append(std::string_view name, const Value& value, In in) {
  fields_.push_back({name, value, in});
  return *this;
}

Fields& Fields::add_record(const Record& record) {
  for_each_of(columns_of<Record>, [&](const auto& column) {
    if (column.options.since > 1) return;
    add(column.name, column.of(record),
        column.name == std::string_view("frame") ? frame_in(record) : In::both);
  });
  return *this;
}

Fields& Fields::add_key(const Record& record) {
  return add("variant", record.variant)
      .add("puzzle", record.puzzle)
      .add("seed", record.seed)
      .add("rules", record.rules)
      .add("frame", record.frame, frame_in(record));
}

Fields& Fields::add_board(const Puzzle& puzzle, const Board& board) {
  if (puzzle.colours() <= max_letter_colour) {
    return add("board_edges", letters_of(puzzle.edges(board)))
        .add("url", viewer_link(puzzle, board));
  }
  return add("board_edges", std::monostate())
      .add("url", std::monostate())
      .add("width", puzzle.grid.width, In::json)
      .add("height", puzzle.grid.height, In::json)
      .add("board", board, In::json);
}

Fields& Fields::add_revision(const Record& record, bool in_csv) {
  if (record.revision != 1) return add("revision", record.revision);
  return in_csv ? add("revision", record.revision, In::csv) : *this;
}

std::string Fields::json() const {
  JsonObject object = JsonObject::object();
  for (const Field& field : fields_) {
    if (field.in == In::csv) continue;
    JsonObject& member = object[std::string(field.name)];
    std::visit(
        [&]<class Any>(const Any& value) {
          if constexpr (!std::is_same_v<Any, std::monostate>) member = value;
        },
        field.value);
  }
  return json_line(object);
}

std::string Fields::csv() const {
  std::vector<std::string> texts;
  for (const Field& field : fields_) {
    if (field.in != In::json)
      texts.push_back(std::visit([](const auto& value) { return csv_field(value); }, field.value));
  }
  return join(texts, ",");
}

std::string Fields::csv_header() const {
  std::vector<std::string> names;
  for (const Field& field : fields_) {
    if (field.in != In::json) names.emplace_back(field.name);
  }
  return join(names, ",");
}

Fields run_fields(const Record& record, const Puzzle& puzzle) {
  return Fields().add_record(record).add_board(puzzle, record.board).add_revision(record);
}

std::string link_or_grid(const Puzzle& puzzle, const Board& board) {
  const std::string link = link_if_any(puzzle, board);
  return link.empty() ? piece_grid(puzzle.grid, board) : link;
}

std::string link_if_any(const Puzzle& puzzle, const Board& board) {
  return puzzle.colours() <= max_letter_colour ? viewer_link(puzzle, board) : "";
}

}  // namespace e2lab
