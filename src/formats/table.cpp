#include "src/formats/table.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

constexpr std::size_t most_rows = 2 * max_side * max_side + 8;
/// A row of more than this is refused before it is taken apart.
constexpr std::size_t longest_line = 1U << 16U;
constexpr std::size_t most_fields = max_side * max_side;
/// Past these, a title is not looked at as a header.
constexpr int most_titles = 1000;
constexpr std::size_t longest_header = 2000;

/// Where commas are decimal marks, a spreadsheet parts its fields with semicolons.
std::vector<std::string_view> fields_of(std::string_view text) {
  return split(text, std::ranges::count(text, ';') >= 3 ? " \t;\"|[]()" : " \t,;\"|[]()");
}

std::string_view without_remark(std::string_view text) {
  const std::size_t mark = text.find('#', 1);
  const bool is_value = mark != std::string_view::npos && is_spreadsheet_error(text.substr(mark));
  return text.substr(0, std::min(is_value ? text.size() : mark, text.find("//")));
}

bool is_data_field(std::string_view field) {
  return field.find_first_not_of("0123456789/-") == std::string_view::npos || whole_number(field) ||
         (field.size() > 2 && field[field.size() - 2] == ':' &&
          whole_number(field.substr(0, field.size() - 2)));
}

/// A row of numbers may begin with a dash too, for a field that is missing.
bool is_rule(const Row& row) {
  return row.fields[0].find_first_not_of("-=:") == std::string_view::npos &&
         (!std::ranges::all_of(row.fields, is_data_field) ||
          row.text.find_first_of("0123456789") == std::string_view::npos);
}

/// A title may hold numbers, but a row with one mistyped field is mostly numbers.
bool is_title(const Row& row, bool with_letters) {
  const auto data = std::ranges::count_if(row.fields, is_data_field) +
                    (with_letters && lettered_sides(row.fields.back()) ? 1 : 0);
  return 2 * data <= std::ssize(row.fields) && row.fields[0] != "ntiles:" &&
         !trim(row.text).starts_with("p tile");
}

/// Whether several lines end in a piece's letters, which one title might do by chance.
bool has_lettered_rows(const std::vector<Line>& lines) {
  const auto lettered = [](const Line& line) {
    const std::string_view text = line.text;
    return text.size() >= 4 && lettered_sides(text.substr(text.find_last_of(" \t,;") + 1));
  };
  return 2 * std::ranges::count_if(lines, lettered) > std::ssize(lines) && lines.size() >= 4;
}

/// A header may part its names otherwise than the rows their fields, or leave blanks in a name.
/// A `#` in it may begin a comment, or name the ids.
std::vector<Columns> headers_in(const Line& line, const Row& without_marks) {
  const Row whole{line.number, fields_of(line.untrimmed), line.untrimmed};
  std::vector<Columns> headers;
  for (const auto& names :
       {whole.cells(), whole.fields, without_marks.cells(), without_marks.fields}) {
    if (Columns columns = Columns::named(names);
        !columns.side_order().empty() || columns.place_pieces())
      headers.push_back(std::move(columns));
  }
  return headers;
}

}  // namespace

std::optional<int> whole_number(std::string_view field) {
  if (const auto plain = to_number<int>(field)) return plain;
  if (field.size() > 32 || field.find_first_of("0123456789") > 1) return std::nullopt;
  std::string text(field.substr(field.starts_with('+') ? 1 : 0));
  std::ranges::replace(text, ',', '.');
  const double number = to_number<double>(text).value_or(NAN);
  if (!(std::abs(number) < 1e9) || number != std::floor(number)) return std::nullopt;
  return static_cast<int>(number);
}

std::optional<Sides> lettered_sides(std::string_view field) {
  if (field.size() != 4) return std::nullopt;
  const char first = field[0] >= 'a' ? 'a' : 'A';
  Sides sides{};
  for (int side = 0; side < 4; ++side) {
    const int place = field[side] - first;
    if (place < 0 || place >= 26) return std::nullopt;
    sides[side] = first == 'a'         ? place
                  : field[side] == 'X' ? 0
                                       : place + (field[side] < 'X' ? 1 : 0);
  }
  return sides;
}

std::vector<std::string_view> Row::cells() const {
  std::array<std::size_t, 256> counts{};
  bool quoted = false;
  for (const unsigned char letter : text) {
    quoted = quoted != (letter == '"');
    counts[letter] += quoted ? 0 : 1;
  }
  const auto count = [&](unsigned char mark) { return counts[mark]; };
  const char separator =
      count(';') >= 3 ? ';' : std::ranges::max(std::array{',', ';', '|', '\t'}, {}, count);
  if (count(separator) == 0) return fields;
  std::vector<std::string_view> parts;
  quoted = false;
  for (std::size_t first = 0, at = 0; at <= text.size(); ++at) {
    if (at < text.size() && text[at] == '"') quoted = !quoted;
    if (at < text.size() && (quoted || text[at] != separator)) continue;
    std::string_view part = trim(text.substr(first, at - first));
    if (part.size() >= 2 && part.starts_with('"')) part = trim(part.substr(1, part.size() - 2));
    parts.push_back(part);
    first = at + 1;
  }
  return parts;
}

bool Row::fits(const Columns& columns) const {
  return columns.size() == fields.size() || columns.size() == cells().size();
}

int Row::whole(std::size_t index, int least, int most) const {
  const auto number = whole_number(fields[index]);
  if (!number || *number < least || *number > most) {
    refuse("line {}: field {} must be a whole number from {} to {}, not '{}'", line, index + 1,
           least, most, excerpt(fields[index]));
  }
  return *number;
}

FieldTable::FieldTable(const std::vector<Line>& lines) {
  const bool with_letters = has_lettered_rows(lines);
  std::vector<Columns> headers;
  std::size_t data_rows = 0;
  int titles = 0;
  for (const Line& line : lines) {
    // Only a few short rows, which give the size, may come before a title.
    const bool begun = rows.size() > 3 || (!rows.empty() && rows.back().fields.size() > 2);
    if (line.comment && (begun || titles >= most_titles)) continue;
    if (!line.comment && line.untrimmed.size() > longest_line)
      refuse("line {} is past the limit of {} bytes for a row", line.number, longest_line);
    const std::string_view text = without_remark(
        line.comment ? line.text.substr(line.text.starts_with("//") ? 2 : 1) : line.untrimmed);
    Row row{line.number, fields_of(text), text};
    if (row.fields.empty() || is_rule(row)) continue;
    const bool has_numbers = std::ranges::count_if(row.fields, is_data_field) >= 2;
    if (!line.comment && !begun && has_numbers) {
      const auto found = std::ranges::find_if(headers, std::bind_front(&Row::fits, &row));
      header = found == headers.end() ? Columns() : *found;
    }
    // Under a header, a row may have any number of words.
    const bool under_header = has_numbers && !header.empty() && row.cells().size() == header.size();
    const bool title = line.comment || (is_title(row, with_letters) && !under_header);
    if (title && !begun) {
      if (++titles > most_titles || line.untrimmed.size() > longest_header) continue;
      if (const std::string order = Columns::named(row.fields).side_order(); !order.empty())
        side_order = order;
      if (std::vector<Columns> own = headers_in(line, row); !own.empty()) headers = std::move(own);
      continue;
    }
    if (!title && (rows.size() >= most_rows || row.fields.size() > most_fields))
      refuse("line {}: the table is past the limit of {} pieces", line.number, max_side * max_side);
    // A line of words among the rows is a mistake to point at. After them, it is a footer.
    if (rows.size() < most_rows) rows.push_back(std::move(row));
    if (!title) data_rows = rows.size();
  }
  rows.resize(data_rows);
}

void require_size(const Row& header, Grid grid, std::size_t pieces) {
  at_place(fmt::format("line {}", header.line), [&] { grid.validate(); });
  if (std::cmp_not_equal(grid.cells(), pieces)) {
    refuse("line {} gives a {}x{} board, which needs {} pieces, but there are {}", header.line,
           grid.width, grid.height, grid.cells(), pieces);
  }
}

Grid take_size_header(std::vector<Row>& rows) {
  if (rows[0].fields.size() > 2) return {};
  const Row header = rows[0];
  rows.erase(rows.begin());
  const bool counts = header.fields[0] == "ntiles:";
  const int last = header.whole(header.fields.size() - 1, min_side, max_side * max_side);
  // No board has as many pieces as its side, so a lone number may be either.
  if (counts || (header.fields.size() == 1 && (last > max_side || last == std::ssize(rows)))) {
    if (last != std::ssize(rows))
      refuse("line {} promises {} pieces, but there are {}", header.line, last, rows.size());
    return {};
  }
  const Grid grid{header.whole(0, min_side, max_side * max_side), last};
  require_size(header, grid, rows.size());
  return grid;
}

void require_equal_rows(const std::vector<Row>& rows) {
  for (const Row& row : rows) {
    if (row.fields.size() != rows[0].fields.size())
      refuse("line {} has {} fields, but line {} has {}", row.line, row.fields.size(), rows[0].line,
             rows[0].fields.size());
  }
}

std::size_t distinct_in(std::span<const Row> rows, std::size_t column) {
  std::set<std::string_view> values;
  for (const Row& row : rows) values.insert(row.fields[std::min(column, row.fields.size() - 1)]);
  return values.size();
}

void fit_to_columns(std::vector<Row>& rows, const Columns& columns) {
  for (Row& row : rows) {
    std::vector<std::string_view> cells = row.cells();
    while (cells.size() > columns.size() && cells.back().empty()) cells.pop_back();
    if (cells.size() == columns.size()) row.fields = std::move(cells);
    if (row.fields.size() != columns.size())
      refuse("line {} has {} fields, but the columns are {}", row.line, row.fields.size(),
             columns.text());
  }
}

}  // namespace e2lab
