#include "src/formats/json.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "src/formats/letters.hpp"
#include "src/formats/link.hpp"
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

Json parse_strictly(std::string_view text) {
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

int whole_in(const Json& value, std::string_view place, int least, int most) {
  const double number = value.is_number() ? value.get<double>() : NAN;
  if (!(number >= least && number <= most) || number != std::floor(number)) {
    refuse("{} must be a whole number from {} to {}, not {}", place, least, most,
           excerpt(dumped(value)));
  }
  return static_cast<int>(number);
}

int whole_member(const Json& object, const char* key, int least, int most) {
  if (!object.contains(key)) refuse("\"{}\" is missing", key);
  return whole_in(object[key], key, least, most);
}

const Json& list_member(const Json& object, const char* key) {
  if (!object[key].is_array()) refuse("\"{}\" must be a list", key);
  return object[key];
}

std::string text_member(const Json& object, const char* key) {
  if (!object.contains(key) || object[key].is_null()) return {};
  return object[key].is_string() ? object[key].get<std::string>() : dumped(object[key]);
}

Puzzle read_instance(const Json& json, const ReadOptions& options) {
  // PyCSP3 has n rows and m columns.
  const bool by_letters = json.contains("n") && !json.contains("width");
  Puzzle puzzle{{},
                {whole_member(json, by_letters ? "m" : "width", min_side, max_side),
                 whole_member(json, by_letters ? "n" : "height", min_side, max_side)}};
  for (const Json& piece : list_member(json, "pieces")) {
    const std::string place = fmt::format("pieces[{}]", puzzle.pieces.size());
    if (!piece.is_array() || piece.size() != 4) refuse("{} must be a list of four colours", place);
    Sides& sides = puzzle.pieces.emplace_back();
    for (int side = 0; side < 4; ++side)
      sides[side] = whole_in(piece[side], "a colour of " + place, 0, max_colour);
  }
  const int last = puzzle.grid.cells() - 1;
  for (const Json& hint : json.contains("hints") ? list_member(json, "hints") : Json::array()) {
    at_place(fmt::format("hints[{}]", puzzle.pins.size()), [&] {
      puzzle.pins.push_back(
          {whole_member(hint, "pos", 0, last),
           code_of(whole_member(hint, "piece", 0, last), whole_member(hint, "rot", 0, 3))});
    });
  }
  const std::set<std::string> known = {"name",   "id",        "family",   "width",
                                       "height", "numColors", "maxScore", "pieces",
                                       "hints",  "n",         "m"};
  int unknown = 0;
  for (const auto& item : json.items()) {
    if (!known.contains(item.key()) && ++unknown <= 8)
      options.warn(fmt::format("the key \"{}\" is unknown, and ignored", excerpt(item.key())));
  }
  return puzzle;
}

Document read_board_json(const Json& json, const ReadOptions& options) {
  const std::string url = text_member(json, "url");
  const std::string letters = text_member(json, "board_edges");
  Document document;
  if (url.find("board_edges=") != std::string::npos)
    document = at_place("url", [&] { return read_link(url, options); });
  if (json.contains("size"))
    document.grid.width = document.grid.height = whole_member(json, "size", min_side, max_side);
  if (!letters.empty()) {
    const Document shown = read_letters(letters, document.grid, options);
    if (!document.edges.empty() && shown.edges != document.edges) {
      options.warn("its url shows another board than its board_edges, which is the one read");
      document = {};
    }
    document.grid = shown.grid;
    document.edges = shown.edges;
  }
  if (json.contains("board")) {
    if (document.grid == Grid{}) document.grid = options.expected;
    const Json& codes = list_member(json, "board");
    const int cells = document.grid.cells();
    if (std::ssize(codes) != cells)
      refuse("\"board\" has {} cells, but its size or --puzzle gives {}", codes.size(), cells);
    for (const Json& code : codes) {
      document.codes.push_back(static_cast<Code>(
          whole_in(code, fmt::format("board[{}]", document.codes.size()), -1, 4 * cells - 1)));
    }
  }
  if (document.edges.empty() && document.codes.empty())
    refuse(R"(the JSON has none of "pieces", "board_edges", "board" and "url")");
  if (!document.edges.empty() && std::ssize(document.edges) != document.grid.cells())
    refuse("its url is not of its size");
  if (json.contains("score") && json["score"].is_number_integer())
    document.claimed_score = json["score"].get<int>();
  return document;
}

}  // namespace

Document read_json(std::string_view text, const ReadOptions& options) {
  const Json json = parse_strictly(text);
  Document document = json.contains("pieces") ? Document{.puzzle = read_instance(json, options)}
                                              : read_board_json(json, options);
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
                    {"url", viewer_link(puzzle, board)}});
}

}  // namespace e2lab
