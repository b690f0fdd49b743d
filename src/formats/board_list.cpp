#include "src/formats/board_list.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "src/formats/json.hpp"
#include "src/formats/letters.hpp"
#include "src/formats/link.hpp"
#include "src/formats/table.hpp"
#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

using Sources = std::vector<Source>;

std::string line_in(const Source& source, int line) {
  if (source.lines_are_rows) return fmt::format("{}, row {}", source.name, line - 1);
  return fmt::format("{}, line {}", source.name, line);
}

/// Not a word, nor a row of a board: it is whole, or longer than a row and has a rim's greys.
bool is_lettered_board(std::string_view text) {
  const auto greys = std::ranges::count(text, 'a');
  return is_whole_board(text) || (is_letters(text) && std::ssize(text) > 4 * max_side &&
                                  greys * greys >= 4 * std::ssize(text));
}

/// The boards and the puzzles at any depth of a value, each named by its JSON pointer.
struct JsonSearch {
  void search(const nlohmann::json& json, const std::string& name, bool top) {
    const bool record = is_board_record(json);
    if (json.contains("pieces") && json["pieces"].is_array())
      puzzles.push_back({name, json.dump()});
    if (record) boards.push_back({name, json.dump()});
    // An object often gives its board twice, and its link has the pins too.
    std::string given = record ? json.value("board_edges", nlohmann::json()).dump() : "";
    bool has_boards = false;
    for (const nlohmann::json& item : json) {
      if (!item.is_string()) continue;
      if (json.is_object() && holds_a_link(std::string(item))) given += item;
      has_boards = has_boards || (json.is_array() && is_lettered_board(std::string(item)));
    }
    for (const auto& item : json.items()) {
      const std::string place = fmt::format("{}{}/{}", name, top ? ", " : "", excerpt(item.key()));
      if (item.value().is_structured()) search(item.value(), place, false);
      const std::string text = item.value().is_string() ? item.value() : "";
      // Beside a board in a list, other letters are boards too, if damaged.
      const bool letters =
          has_boards || item.key() == "board" ? is_letters(text) : is_lettered_board(text);
      if (letters ? given.find(text) == std::string::npos
                  : holds_a_link(text) && !(record && item.key() == "url"))
        boards.push_back({place, text});
    }
  }

  Sources boards;
  Sources puzzles;
};

/// The text may be one value, or several that each begin a line.
Sources in_json(const Source& source, const std::vector<Line>& lines, Wanted wanted) {
  JsonSearch found;
  const auto ends_value = [](const Line& line, const Line& next) {
    return next.untrimmed.starts_with('{') && line.text.find_last_of(",[:") + 1 != line.text.size();
  };
  for (auto first = lines.begin(), last = first; first != lines.end(); first = last + 1) {
    last = std::min(std::adjacent_find(first, lines.end(), ends_value), lines.end() - 1);
    const bool alone = last - first + 1 == std::ssize(lines);
    const std::string_view own(first->text.begin(), last->text.end());
    const Source value = alone ? source : Source{line_in(source, first->number), std::string(own)};
    try {
      found.search(parse_json(value.text), value.name, true);
    } catch (const InputError&) {
      found.boards.push_back(value);  // to be refused in its turn
    }
  }
  if (found.boards.empty() && found.puzzles.empty()) refuse("{}", no_board_in_json);
  if (wanted == Wanted::puzzles) std::swap(found.boards, found.puzzles);
  return found.boards.empty() ? found.puzzles : found.boards;
}

/// The rows of a table with the column `board_edges`, as `export` writes it. Past the colours that
/// letters carry, the column `board` has the codes. Past those of a link, `pinned` has the pins.
Sources in_export(const Source& source, const std::vector<Line>& lines) {
  Sources boards;
  std::vector<std::string> header;
  for (const Line& line : lines) {
    std::vector<std::string> cells;
    std::ranges::transform(Row{line.number, {line.text}, line.untrimmed}.cells(),
                           std::back_inserter(cells), lower_case);
    if (std::ranges::count(cells, "board_edges") > 0) header = cells;
    if (header.empty() || header == cells) continue;
    const auto cell = [&](std::string_view name) {
      const auto at = static_cast<std::size_t>(std::ranges::find(header, name) - header.begin());
      return at < std::min(header.size(), cells.size()) ? cells[at] : "";
    };
    const auto list = [&](std::string_view name) {
      const std::string items = cell(name);
      return fmt::to_string(fmt::join(split(items, " ,[]'"), ","));
    };
    std::string text = cell("board_edges");
    if (text.empty() && !cell("board").empty())
      text = fmt::format(R"({{"board": [{}]}})", list("board"));
    else if (is_letters(text) && !cell("pinned").empty())
      text = fmt::format(R"({{"board_edges": "{}", "pinned": [{}]}})", text, list("pinned"));
    if (holds_a_link(line.text)) text = line.text;
    if (text.empty() && std::ranges::count(cells, "unverified") > 0) continue;
    // A row that is mostly empty is a note or a total.
    if (!text.empty() || 2 * (cells.size() - std::ranges::count(cells, "")) > header.size())
      boards.push_back({line_in(source, line.number), text});
  }
  return boards;
}

/// Links, and boards as letters.
Sources in_text(const Source& source, const std::vector<Line>& lines) {
  std::multimap<int, std::string> texts;
  std::set<std::string> linked;
  for (PastedLink& link : pasted_links(source.text, {})) {
    std::string& text = texts.emplace(link.line, "")->second;
    for (const auto& [key, value] : link.parameters) text += fmt::format("&{}={}", key, value);
    linked.insert(link.parameters["board_edges"]);
  }
  // A report may show its one board in two viewers, and letters may be the rows of one board.
  bool several = linked.size() > 1;
  for (const Line& line : lines) {
    for (const std::string_view field : split(line.text, " \t,;\"")) {
      const bool own_board =
          field == line.text && is_whole_board(field) && !linked.contains(std::string(field));
      if (linked.empty() ? !is_letters(field) : !own_board) continue;
      texts.emplace(line.number, field);
      several = several || is_lettered_board(field);
    }
  }
  Sources boards;
  for (const auto& [line, text] : texts) boards.push_back({line_in(source, line), text});
  return several && boards.size() > 1 ? boards : Sources();
}

}  // namespace

std::vector<Source> split_boards(const Source& source, Wanted wanted) {
  Sources boards = at_place(source.name, [&] {
    require_within_limits(source.text, max_list_bytes);
    const Source inside{source.name, unfenced(source.text), source.lines_are_rows};
    const std::vector<Line> lines = content_lines(inside.text);
    if (is_json(inside.text)) return in_json(inside, lines, wanted);
    if (Sources rows = in_export(inside, lines); !rows.empty()) return rows;
    return in_text(source, lines);
  });
  if (boards.empty()) boards = {source};
  if (boards.size() == 1) boards[0].name = source.name;
  return boards;
}

Source only_item(const Source& source, Wanted wanted) {
  const std::vector<Source> items = split_boards(source, wanted);
  if (items.size() > 1)
    refuse("{}: it holds {} boards or puzzles; give one", source.name, items.size());
  return items[0];
}

}  // namespace e2lab
