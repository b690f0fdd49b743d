#include "batch/plan/sheet.hpp"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "src/formats/json.hpp"
#include "src/util/error.hpp"

namespace e2lab {
namespace {

/// Takes a quoted cell off `text`, up to its closing quote. It may span lines.
std::string take_quoted(std::string_view& text, int& line) {
  // Each part keeps its opening quote, so that two quotes in a row leave one.
  std::string cell;
  while (text.starts_with('"')) {
    const std::size_t close = text.find('"', 1);
    if (close == std::string_view::npos) refuse("a quote is never closed");
    cell += text.substr(0, close);
    text.remove_prefix(close + 1);
  }
  line += static_cast<int>(std::ranges::count(cell, '\n'));
  return cell.substr(1);
}

std::vector<std::string> take_cells(std::string_view& text, char separator, int& line) {
  const std::string ends = {separator, '\r', '\n'};
  std::vector<std::string> cells;
  for (;; text.remove_prefix(1)) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    std::string cell = text.starts_with('"') ? take_quoted(text, line) : "";
    const std::size_t end = std::min(text.find_first_of(ends), text.size());
    cell.append(text.substr(0, end));
    // Text that is pasted from a page has no-break spaces.
    for (std::size_t at = 0; (at = cell.find("\u00A0", at)) != std::string::npos;)
      cell.erase(at, 1)[at] = ' ';
    if (cell.starts_with('\'') && needs_text_mark(cell)) cell.erase(0, 1);
    cells.emplace_back(trim(cell));
    text.remove_prefix(end);
    if (!text.starts_with(separator)) break;
  }
  take_line(text);
  return cells;
}

char separator_of(std::string_view line) {
  return std::ranges::max(std::array{',', ';', '\t'}, {},
                          [&](char mark) { return std::ranges::count(line, mark); });
}

/// 0 if there is none.
int header_line(std::string_view text, std::span<const std::string> expected) {
  std::pair<std::size_t, int> widest = {1, 0};
  for (int number = 1; !text.empty(); ++number) {
    const std::string line = lower_case(trim(take_line(text)));
    if (line.starts_with("# ")) continue;
    if (std::ranges::count_if(split(line, ",;\t\""), [&](std::string_view name) {
          return std::ranges::count(expected, trim(name)) > 0;
        }) >= 2)
      return number;
    const std::size_t cells = std::ranges::count(line, separator_of(line)) + 1;
    if (cells > widest.first && !line.starts_with("sep=")) widest = {cells, number};
  }
  return widest.second;
}

}  // namespace

Sheet::Sheet(const Source& source, std::span<const std::string> expected) {
  const std::string whole = unfenced(source.text);
  std::string_view text = whole;
  if (is_json(text)) {
    read_json_lines(source.name, text);
    return;
  }
  const int first = header_line(text, expected);
  for (int line = 1; first > 0 && !text.empty(); ++line) {
    std::string_view rest = text;
    const std::string_view first_line = trim(take_line(rest));
    const bool is_comment =
        first_line.starts_with('#') && !is_spreadsheet_error(first_line) &&
        std::ranges::count(first_line, separator) + 1 < std::ssize(header.cells);
    if (line < first || is_comment) {
      text = rest;
      continue;
    }
    if (line == first) separator = separator_of(first_line);
    Entry entry{line};
    at_place(fmt::format("{}, line {}", source.name, line), [&] {
      entry.cells = take_cells(text, separator, line);
      while (!entry.cells.empty() && entry.cells.back().empty()) entry.cells.pop_back();
      if (!header.cells.empty() && entry.cells.size() > header.cells.size())
        refuse("it has {} fields, and the header has {}", entry.cells.size(), header.cells.size());
    });
    if (entry.cells.empty()) continue;
    if (header.cells.empty()) {
      header = std::move(entry);
      for (std::string& name : header.cells) name = lower_case(name);
    } else {
      rows.emplace_back(std::move(entry)).cells.resize(header.cells.size());
    }
  }
}

void Sheet::read_json_lines(const std::string& file, std::string_view text) {
  constexpr std::size_t most_keys = 200;
  std::map<std::string, std::size_t> columns;
  for (const Line& line : content_lines(text)) {
    Entry& row = rows.emplace_back(Entry{line.number});
    at_place(fmt::format("{}, line {}", file, line.number), [&] {
      if (!line.text.starts_with('{') || !line.text.ends_with('}'))
        refuse("it is no whole JSON object; save the table as JSON Lines, with one run a line");
      const nlohmann::json object = parse_json(line.text);
      for (const auto& [key, value] : object.items()) {
        const auto [column, added] = columns.try_emplace(lower_case(key), columns.size());
        if (added) header.cells.push_back(column->first);
        if (columns.size() > most_keys) refuse("the lines may have {} keys in all", most_keys);
        row.cells.resize(columns.size());
        if (!value.is_null())
          row.cells[column->second] = value.is_string() ? value.get<std::string>() : value.dump();
      }
    });
  }
  header.line = rows.front().line;
  for (Entry& row : rows) row.cells.resize(columns.size());
}

std::optional<std::size_t> Sheet::column(std::string_view name) const {
  const auto count = std::ranges::count(header.cells, name);
  if (count > 1) refuse("the header names the column {} twice", name);
  if (count == 0) return std::nullopt;
  return std::ranges::find(header.cells, name) - header.cells.begin();
}

}  // namespace e2lab
