#include "src/formats/sheet.hpp"

#include <algorithm>
#include <cmath>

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

bool is_header(std::string_view line, std::span<const std::string_view> expected) {
  const std::string plain = lower_case(line);
  return !line.starts_with("# ") &&
         std::ranges::count_if(split(plain, ",;\t\""), [&](std::string_view name) {
           return std::ranges::count(expected, trim(name)) > 0;
         }) >= 2;
}

}  // namespace

bool needs_text_mark(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" '");
  return first != std::string_view::npos && text.find_first_of("=+-@") == first;
}

Sheet::Sheet(const Source& source, std::span<const std::string_view> expected) {
  const std::string whole = unfenced(source.text);
  std::string_view text = whole;
  for (int line = 1; !text.empty(); ++line) {
    std::string_view rest = text;
    const std::string_view first_line = trim(take_line(rest));
    const bool is_comment =
        first_line.starts_with('#') && !is_spreadsheet_error(first_line) &&
        std::ranges::count(first_line, separator) + 1 < std::ssize(header.cells);
    if (header.cells.empty() ? !is_header(first_line, expected) : is_comment) {
      text = rest;
      continue;
    }
    if (header.cells.empty()) {
      separator = std::ranges::max(std::array{',', ';', '\t'}, {},
                                   [&](char mark) { return std::ranges::count(first_line, mark); });
    }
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

std::optional<std::size_t> Sheet::column(std::string_view name) const {
  const auto count = std::ranges::count(header.cells, name);
  if (count > 1) refuse("the header names the column {} twice", name);
  if (count == 0) return std::nullopt;
  return std::ranges::find(header.cells, name) - header.cells.begin();
}

double Sheet::number(const std::string& cell, std::string_view what) const {
  std::string text = cell;
  const std::size_t comma = text.find(',');
  if (const std::size_t point = text.find('.'); std::max(comma, point) != std::string::npos) {
    // With both, the first parts the thousands.
    std::erase(text, comma < point ? ',' : '.');
    std::ranges::replace(text, ',', '.');
  } else if (comma != std::string::npos) {
    // Semicolons part the fields where a comma is the decimal mark. Elsewhere it may be either.
    if (separator != ';' && comma <= 3 && text.size() == comma + 4 && !text.starts_with('0'))
      refuse("the comma in {} '{}' may be a decimal mark or part thousands; use a point, or none",
             what, cell);
    text[comma] = '.';
  }
  const double value = to_number<double>(text).value_or(NAN);
  if (!std::isfinite(value)) refuse("{} must be a number, not '{}'", what, excerpt(cell));
  return value;
}

}  // namespace e2lab
