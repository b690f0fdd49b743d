#include "src/formats/json.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "src/formats/letters.hpp"
#include "src/formats/link.hpp"
#include "src/formats/piece_set.hpp"
#include "src/formats/table.hpp"
#include "src/puzzle/score.hpp"
#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

using Json = nlohmann::json;

template <class AnyJson>
std::string dumped(const AnyJson& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string text_of(const Json& value) {
  return value.is_string() ? value.get<std::string>() : dumped(value);
}

int whole_in(const Json& value, std::string_view place, int least, int most) {
  const int number = whole_number(text_of(value)).value_or(least - 1);
  if (number < least || number > most)
    refuse("{} must be a whole number from {} to {}, not {}", place, least, most,
           excerpt(dumped(value)));
  return number;
}

int whole_member(const Json& object, const char* key, int least, int most) {
  if (!object.contains(key)) refuse("\"{}\" is missing", key);
  return whole_in(object[key], key, least, most);
}

std::string text_member(const Json& object, const char* key) {
  return object.contains(key) && !object[key].is_null() ? text_of(object[key]) : "";
}

/// Null unless the key has a list with something in it.
Json first_item(const Json& object, const char* key) {
  return object.contains(key) && object[key].is_array() && !object[key].empty() ? object[key][0]
                                                                                : Json();
}

Grid size_in(const Json& json) {
  const auto side = [&](const char* key) { return whole_member(json, key, min_side, max_side); };
  // A record's width alone may be that of its beam.
  if (json.contains(json.contains("pieces") ? "width" : "height"))
    return {side("width"), side("height")};
  if (json.contains("size")) return {side("size"), side("size")};
  // PyCSP3 has n rows and m columns.
  return json.contains("n") && json.contains("m") ? Grid{side("m"), side("n")} : Grid{};
}

/// Four colours: in a list, under the names of the sides, or in one text.
void add_piece(PieceSet& set, const Json& json) {
  const std::size_t index = set.places.size();
  const std::string place = fmt::format("pieces[{}]", index);
  if (json.is_string() && !sides_in(text_of(json)).empty())
    return set.add(place, sides_in(text_of(json)));
  Json colours = json.is_array() ? json : Json::array();
  for (auto item = json.begin(); json.is_object() && item != json.end(); ++item) {
    const Role role = Columns::named({item.key()})[0].role;
    if (role <= Role::left) colours[static_cast<int>(role)] = *item;
    if (role == Role::piece && *item != index && *item != index + 1)
      refuse("{} has the id {}; list the pieces in order", place, excerpt(dumped(*item)));
  }
  std::vector<std::string> tokens;
  for (const Json& colour : colours) {
    if (colour.is_string() || colour.is_number()) tokens.push_back(text_of(colour));
  }
  if (colours.size() != 4 || tokens.size() != 4)
    refuse("{} must have four colours, each a number or a word", place);
  set.add(place, {tokens.begin(), tokens.end()});
}

Puzzle read_instance(const Json& json, const ReadOptions& options) {
  PieceSet set{.grid = size_in(json), .all_stated = json.contains("width") || json.contains("m")};
  for (const char* key : {"pieces", "hints"}) {
    if (json.contains(key) && !json[key].is_array()) refuse("\"{}\" must be a list", key);
  }
  for (const Json& piece : json["pieces"]) add_piece(set, piece);
  if (set.all_stated || first_item(json, "pieces").is_object()) set.stated_order = "urdl";
  Puzzle puzzle = set.puzzle(options);
  const int last = puzzle.grid.cells() - 1;
  for (const Json& hint : json.value("hints", Json::array())) {
    at_place(fmt::format("hints[{}]", puzzle.pins.size()), [&] {
      puzzle.pins.push_back(
          {whole_member(hint, "pos", 0, last),
           code_of(whole_member(hint, "piece", 0, last), whole_member(hint, "rot", 0, 3))});
    });
  }
  constexpr std::string_view known =
      " name id family width height size n m numColors maxScore pieces hints ";
  int unknown = 0;
  for (const auto& item : json.items()) {
    if (known.find(' ' + item.key() + ' ') == std::string_view::npos && ++unknown <= 8)
      options.warn(fmt::format("the key \"{}\" is unknown, and ignored", excerpt(item.key())));
  }
  return puzzle;
}

Document read_board_json(const Json& json, const ReadOptions& options) {
  const std::string url = text_member(json, "url");
  Document document;
  if (holds_a_link(url)) document = at_place("url", [&] { return read_link(url, options); });
  // Beside a board, "pieces" may be anything, such as where they lie.
  const Json& instance = json.value("puzzle", Json()).is_object() ? json["puzzle"] : json;
  if (first_item(instance, "pieces").size() == 4) {
    document.puzzle = read_instance(instance, {options.sides, options.grey});
    document.name = text_member(instance, "name");
  }
  const Grid stated = document.puzzle ? document.puzzle->grid : size_in(json);
  if (document.grid == Grid{}) document.grid = stated;
  if (stated != Grid{} && stated != document.grid) refuse("its url is not of its size");
  if (const std::string letters = text_member(json, "board_edges"); !letters.empty()) {
    const Document shown = read_letters(letters, document.grid, options);
    if (!document.edges.empty() && shown.edges != document.edges) {
      options.warn("its url shows another board than its board_edges, which is the one read");
      document = {.puzzle = document.puzzle};
    }
    std::tie(document.grid, document.edges) = std::tie(shown.grid, shown.edges);
  }
  if (first_item(json, "board").is_number()) {
    if (document.grid == Grid{}) document.grid = options.expected;
    const int cells = document.grid.cells();
    if (std::ssize(json["board"]) != cells)
      refuse("\"board\" has {} cells, but its size or --puzzle gives {}", json["board"].size(),
             cells);
    for (const Json& code : json["board"]) {
      document.codes.push_back(static_cast<Code>(
          whole_in(code, fmt::format("board[{}]", document.codes.size()), -1, 4 * cells - 1)));
    }
  }
  if (document.hints.empty() && first_item(json, "pinned").is_number()) {
    std::set<int> cells;
    for (const Json& cell : json["pinned"])
      cells.insert(whole_in(cell, "a cell of \"pinned\"", 0, document.grid.cells() - 1));
    document.hints.assign(cells.begin(), cells.end());
  }
  if (json.value("score", Json()).is_number_integer()) document.claimed_score = json["score"];
  return document;
}

}  // namespace

bool is_json(std::string_view text) {
  const std::vector<Line> lines = content_lines(text.substr(0, max_source_bytes));
  if (lines.empty()) return false;
  text.remove_prefix(lines[0].text.data() - text.data());
  const std::size_t first = std::min(text.find_first_not_of("[ \t\r\n"), text.size() - 1);
  return text[first] == '{' || (first > 0 && text[first] == '"');
}

Json parse_json(std::string_view text) {
  constexpr int deepest = 16;
  constexpr int most_items = 100'000;
  std::vector<std::set<std::string>> keys(deepest + 2);
  int items = 0;
  const auto watch = [&](int depth, Json::parse_event_t event, const Json& value) {
    if (++items > most_items) refuse("the JSON is past the limit of {} items", most_items);
    if (depth > deepest) refuse("the JSON is nested more than {} deep", deepest);
    if (event == Json::parse_event_t::object_start) keys[depth + 1].clear();
    if (event == Json::parse_event_t::key && !keys[depth].insert(value.get<std::string>()).second)
      refuse("the key {} is given twice", excerpt(dumped(value)));
    // The library takes quadratic time over what a watched parse keeps.
    return false;
  };
  try {
    const Json nothing = Json::parse(text, watch, true, true);
    return Json::parse(text, nullptr, true, true);
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();
    refuse("bad JSON: {}", what.substr(what.find(' ') + 1, 240));
  }
}

bool is_board_record(const Json& object) {
  return first_item(object, "board").is_number() || holds_a_link(text_member(object, "url")) ||
         text_member(object, "board_edges").find_first_not_of("[{") == 0;
}

Document read_json(std::string_view text, const ReadOptions& options) {
  const Json json = parse_json(text);
  if (!is_board_record(json) && !json.contains("pieces")) refuse("{}", no_board_in_json);
  Document document = is_board_record(json) ? read_board_json(json, options)
                                            : Document{.puzzle = read_instance(json, options)};
  for (const char* key : {"id", "name"}) {
    if (json.contains(key)) document.name = text_member(json, key);
  }
  return document;
}

std::string json_line(const JsonObject& object) { return dumped(object); }

std::string instance_json(const Puzzle& puzzle) {
  JsonObject hints = JsonObject::array();
  for (const auto& [cell, code] : puzzle.pins)
    hints.push_back({{"piece", piece_of(code)}, {"pos", cell}, {"rot", rotation_of(code)}});
  return json_line({{"name", puzzle.name},
                    {"width", puzzle.grid.width},
                    {"height", puzzle.grid.height},
                    {"numColors", puzzle.colours()},
                    {"pieces", puzzle.pieces},
                    {"hints", hints}});
}

std::uint64_t board_hash(const Board& board) {
  std::uint64_t hash = 0xcbf29ce484222325ULL;
  for (const Code code : board) {
    const int piece = piece_of(code);  // -1 if empty
    for (const int byte : {piece, piece >> 8, code == no_piece ? 0 : rotation_of(code)}) {
      hash = (hash ^ static_cast<std::uint8_t>(byte)) * 0x100000001b3ULL;
    }
  }
  return hash;
}

std::string board_json(const Puzzle& puzzle, const Board& board) {
  const Grid grid = puzzle.grid;
  if (grid.width != grid.height)
    refuse("board JSON cannot describe a {}x{} board; use a link or a grid", grid.width,
           grid.height);
  if (grid.cells() > 999) refuse("board JSON numbers at most 999 pieces; use a link or a grid");
  const Edges edges = puzzle.edges(board);
  const int points = score(grid, edges);
  std::string pieces;
  for (const Code code : board) pieces += fmt::format("{:03}", piece_of(code) + 1);
  return json_line({{"name", puzzle.name},
                    {"size", grid.width},
                    {"score", points},
                    {"breaks", grid.max_score() - points},
                    {"board", board},
                    {"board_edges", letters_of(edges)},
                    {"board_pieces", pieces},
                    {"board_hash", board_hash(board)},
                    {"url", has_link(puzzle) ? JsonObject(viewer_link(puzzle, board)) : nullptr}});
}

}  // namespace e2lab
