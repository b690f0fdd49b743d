#include "batch/record/fields.hpp"

#include <algorithm>
#include <cmath>

#include "src/formats/letters.hpp"
#include "src/formats/link.hpp"
#include "src/formats/piece_grid.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

std::string csv_field(const std::string& text) {
  // A spreadsheet would run a field that starts like a formula, even inside quotes.
  const bool formula = needs_text_mark(text);
  if (!formula && text.find_first_of("\",;") == std::string_view::npos) return text;
  std::string field = formula ? "\"'" : "\"";
  for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
  return field + '"';
}

std::string csv_value(const JsonObject& value) {
  if (value.is_string()) return csv_field(value.get<std::string>());
  if (value.is_array()) {
    std::vector<std::string> items;
    std::ranges::transform(value, std::back_inserter(items), csv_value);
    return join(items, " ");
  }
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
    JsonObject& value = values_[column.name];
    if (column.options.is_flag && !value.is_null()) value = value != 0;
  });
  return add_proofs(record).add_pinned(puzzle, record.board);
}

Fields& Fields::add_proofs(const Record& record) {
  const bool known = record.optimal != missing;
  add("optimal", known ? JsonObject(record.optimal != 0) : JsonObject());
  return add("proved_side", record.proved_side)
      .add("proved", known ? JsonObject(record.proved) : JsonObject());
}

Fields& Fields::add_key(const Record& record) {
  return add("variant", record.variant)
      .add("puzzle", record.puzzle)
      .add("seed", record.seed)
      .add("rules", record.rules)
      .add("frame", record.frame);
}

Fields& Fields::add_board(const Puzzle& puzzle, const Board& board, bool with_instance) {
  add_letters(puzzle, board).add_codes(puzzle, board).add_pinned(puzzle, board);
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

Fields& Fields::add_pinned(const Puzzle& puzzle, const Board& board) {
  if (has_link(puzzle) || board.empty() || puzzle.pins.empty()) return add("pinned", nullptr);
  std::vector<int> cells;
  std::ranges::transform(puzzle.pins, std::back_inserter(cells), &Pin::cell);
  return add("pinned", cells);
}

std::string Fields::json() const {
  JsonObject values = values_;
  if (values.value("frame", 0) < 0) values.erase("frame");
  for (const char* name :
       {"width", "height", "board", "pinned", "origin", "source", "changed", "near_copy"}) {
    if (values.contains(name) && (values[name].is_null() || values[name] == JsonObject("")))
      values.erase(name);
  }
  if (values.contains("run_id") && !kind_named(values.value("kind", "")).has_proofs) {
    for (const char* name : {"optimal", "proved_side", "proved"}) values.erase(name);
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

std::string proofs_text(const Record& record, std::size_t most) {
  if (record.optimal == missing) return "not stored";
  if (record.optimal == 1) return "the whole board";
  std::vector<std::string> regions = record.proved;
  if (record.proved_side > 0)
    regions.insert(regions.begin(), fmt::format("every {0}x{0} window", record.proved_side));
  return regions.empty() ? "no region" : listed(regions, most);
}

std::vector<std::string> replay_words(const std::string& path, std::uint64_t row) {
  return {"replay", as_argument(path), "--rows", std::to_string(row), "--boards"};
}

std::string link_if_any(const Puzzle& puzzle, const Board& board) {
  return has_link(puzzle) ? viewer_link(puzzle, board) : "";
}

}  // namespace e2lab
