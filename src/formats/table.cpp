#include "src/formats/table.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include "src/puzzle/cell_names.hpp"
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

/// Where commas are decimal marks, a spreadsheet parts its fields with semicolons. A whole piece in
/// one field, alone or after its id, becomes four.
std::vector<std::string_view> fields_of(std::string_view text) {
  auto fields = split(text, std::ranges::count(text, ';') >= 3 ? " \t;\"'|[]()" : " \t,;\"'|[]()");
  const bool alone = fields.size() == 1 || (fields.size() == 2 && whole_number(fields[0]));
  auto sides = sides_in(alone ? fields.back() : "");
  if (!sides.empty()) sides.insert(sides.begin(), fields.begin(), fields.end() - 1);
  return sides.empty() ? fields : sides;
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

/// The words that recur, in lower case, if they do so more often than titles would make them.
std::set<std::string> colour_words(std::span<const Line> lines) {
  std::set<std::string> seen, recurring;
  std::size_t repeats = 0;
  for (const Line& line : lines.first(std::min(lines.size(), most_rows))) {
    if (line.comment && !line.text.starts_with("c ")) continue;
    const auto fields = fields_of(without_remark(line.text.substr(0, longest_header)));
    for (const std::string_view field : fields) {
      const std::string word = lower_case(field);
      // A board in letters has a long word, or its last corner, or an empty cell.
      if (is_letters(word) || (word.size() == 4 && word.substr(1, 2) == "aa")) return {};
      if (fields.size() < 3 || is_data_field(field) || seen.insert(word).second) continue;
      recurring.insert(word);
      ++repeats;
    }
  }
  return repeats < std::max<std::size_t>(6, seen.size() / 2) ? std::set<std::string>() : recurring;
}

/// How many of a row's fields are numbers or colours; or a cell's name, if its sides end the row.
std::size_t data_in(const Row& row, const std::set<std::string>& colours) {
  const bool placed = cell_named(row.fields[0]) && !sides_in(row.fields.back()).empty();
  const auto is_data = [&](auto field) {
    return is_data_field(field) || colours.contains(lower_case(field));
  };
  return std::ranges::count_if(row.fields, is_data) + (placed ? 1 : 0);
}

/// A corner piece with two empty fields for grey is as short as `W H`, but then so are later rows.
bool begins_with_counts(std::span<const Row> rows) {
  if (rows.size() < 2) return false;
  const std::vector<std::string_view>& first = rows[0].fields;
  const auto [least, most] =
      std::ranges::minmax(rows.subspan(std::min<int>(3, rows.size() - 1)), {},
                          [](const Row& row) { return row.fields.size(); });
  if (first.size() > 2) return lower_case(first[1]) == "tile";
  const bool is_corner =
      first.size() == 2 && rows[0].cells().size() >= 4 && least.fields.size() < most.fields.size();
  return first.size() < most.fields.size() && !is_corner;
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

std::vector<std::string_view> sides_in(std::string_view field) {
  const auto has_only = [&](char first) {
    return std::ranges::all_of(field,
                               [&](char letter) { return letter >= first && letter < first + 26; });
  };
  if (field.size() == 4 && (has_only('a') || has_only('A')))
    return {field.substr(0, 1), field.substr(1, 1), field.substr(2, 1), field.substr(3)};
  const std::vector<std::string_view> parts = split(field, "-");
  return parts.size() == 4 && std::ranges::count(field, '-') == 3 ? parts : decltype(parts)();
}

std::vector<std::string_view> Row::cells() const {
  std::string outside(text);  // with all that is quoted blanked
  bool quoted = false;
  for (char& letter : outside) {
    quoted = quoted != (letter == '"');
    if (quoted) letter = ' ';
  }
  const auto count = [&](char mark) { return std::ranges::count(outside, mark); };
  const char separator =
      count(';') >= 3 ? ';' : std::ranges::max(std::array{',', ';', '|', '\t'}, {}, count);
  if (count(separator) == 0) return fields;
  std::vector<std::string_view> parts;
  for (std::size_t first = 0, end = 0; first <= text.size(); first = end + 1) {
    end = std::min(outside.find(separator, first), text.size());
    const std::string_view part = trim(text.substr(first, end - first));
    parts.push_back(part.size() >= 2 && part[0] == '"' ? trim(part.substr(1, part.size() - 2))
                                                       : part);
  }
  return parts;
}

int Row::numbers() const {
  return std::ranges::count_if(fields, [](auto field) { return whole_number(field).has_value(); });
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
  const std::set<std::string> colours = colour_words(lines);
  // A line that begins with c is no comment where others begin with a colour or a row's letter.
  const bool c_is_data = std::ranges::any_of(lines, [&](const Line& line) {
    if (line.comment || line.text.find(' ') != 1 || line.text < "a") return false;
    return data_in({0, {split(trim(line.text.substr(2)).substr(0, 32), " \t")[0]}}, colours) == 1;
  });
  std::vector<Columns> headers;
  std::size_t data_rows = 0;
  int titles = 0;
  for (const Line& line : lines) {
    // Only a few short rows, which give the size, may come before a title.
    const bool begun = rows.size() > 3 || (!rows.empty() && rows.back().fields.size() > 2);
    const bool comment = line.comment && !(c_is_data && line.text[0] == 'c');
    if (comment && (begun || titles >= most_titles)) continue;
    if (!comment && line.untrimmed.size() > longest_line)
      refuse("line {} is past the limit of {} bytes for a row", line.number, longest_line);
    const std::string_view text = without_remark(
        comment ? line.text.substr(line.text.starts_with("//") ? 2 : 1) : line.untrimmed);
    Row row{line.number, fields_of(text), text};
    if (row.fields.empty() || is_rule(row)) continue;
    const std::size_t data = data_in(row, colours);
    if (!comment && !begun && data >= 2) {
      const auto found = std::ranges::find_if(headers, std::bind_front(&Row::fits, &row));
      header = found == headers.end() ? Columns() : *found;
    }
    // A title may hold numbers, but a row is mostly data, unless a header names its other fields.
    const bool under_header = data >= 2 && !header.empty() && row.cells().size() == header.size();
    const bool title = comment || (2 * data <= row.fields.size() && !under_header &&
                                   lower_case(row.fields[0]) != "ntiles:");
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
  while (counts.size() < 3 && begins_with_counts(rows)) {
    counts.push_back(rows[0]);
    rows.erase(rows.begin());
  }
}

void require_size(Grid grid, std::size_t pieces) {
  grid.validate();
  if (std::cmp_not_equal(grid.cells(), pieces))
    refuse("a {}x{} board needs {} pieces, but there are {}", grid.width, grid.height, grid.cells(),
           pieces);
}

void require_equal_rows(std::span<const Row> rows) {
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
