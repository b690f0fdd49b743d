#include "batch/plan/run_table.hpp"

#include <algorithm>
#include <set>

namespace e2lab {
namespace {

const std::vector<std::string> field_names = {"variant", "puzzle", "seed",  "seconds",    "score",
                                              "board",   "rules",  "frame", "run_seconds"};

/// The text, with each "{name}" replaced by what `column` gives for it in small letters.
template <class Column>
std::string filled(std::string_view text, const Column& column) {
  std::string result;
  for (std::size_t open = 0; (open = text.find('{')) != std::string_view::npos;) {
    const std::size_t close = text.find('}', open);
    if (close == std::string_view::npos) refuse("--set: a {{ is never closed");
    result.append(text.substr(0, open));
    result.append(column(lower_case(trim(text.substr(open + 1, close - open - 1)))));
    text.remove_prefix(close + 1);
  }
  return result.append(text);
}

std::vector<std::string> expected_columns(const std::vector<Setting>& settings) {
  std::vector<std::string> names = field_names;
  for (const auto& [field, text] : settings) {
    if (std::ranges::count(field_names, field) == 0)
      at_place("--set", [&field = field] { refuse_choice("field", field, field_names); });
    filled(text, [&](const std::string& name) { return names.emplace_back(name); });
  }
  return names;
}

std::string excerpts(std::vector<std::string> names) {
  constexpr std::size_t most_named = 40;
  for (std::string& name : names) name = '\'' + excerpt(name) + '\'';
  return listed(std::move(names), most_named);
}

/// Such as "3.600", whose mark may be a decimal one or part thousands.
bool is_ambiguous(std::string_view text) {
  const std::size_t mark = text.find_first_not_of("0123456789");
  return mark >= 1 && mark <= 3 && text.size() == mark + 4 && !text.starts_with('0') &&
         text.find_first_of(".,") == mark && text.find_last_not_of("0123456789") == mark;
}

/// The decimal mark that a number shows by itself; '\0' if it shows none.
char mark_shown(std::string_view text) {
  const std::size_t last = text.find_last_of(".,");
  if (last == std::string_view::npos || is_ambiguous(text) ||
      text.find_first_not_of("0123456789.,+-eE") != std::string_view::npos)
    return '\0';
  if (text.find(text[last]) == last) return text[last];
  // A mark that comes twice parts thousands, unless the groups are those of a date or a version.
  const bool in_threes = text.size() == last + 4 && last >= 4 && text[last - 4] == text[last];
  return !in_threes ? '\0' : text[last] == '.' ? ',' : '.';
}

}  // namespace

RunTable::RunTable(const Source& source, const std::vector<Setting>& settings)
    : file_(source.name), sheet_(source, expected_columns(settings)) {
  if (sheet_.header.cells.empty())
    refuse("{}: no line is a header; it needs variant, puzzle, seed, and board or score", file_);
  for (const auto& [field, own] : settings) texts_[field] = own;
  at_place(place_of(sheet_.header.line), [&] {
    for (const std::string& field : field_names) std::ignore = text(sheet_.header, field);
  });
  if (sheet_.rows.empty()) refuse("{}: it has a header, and no runs", file_);
}

std::string RunTable::place_of(int line) const { return fmt::format("{}, line {}", file_, line); }

void RunTable::require_any(const std::vector<std::string>& fields) const {
  if (std::ranges::any_of(fields, [&](auto& field) { return !text(sheet_.header, field).empty(); }))
    return;
  refuse(
      "{}: the header has no column {}. Its columns are {}; say which holds it with --set "
      "'{}={{COLUMN}}', or give it for all lines with --set {}=VALUE",
      place_of(sheet_.header.line), fields.size() > 1 ? "score or board" : fields[0],
      excerpts(sheet_.header.cells), fields[0], fields[0]);
}

std::string RunTable::text(const Row& row, const std::string& field) const {
  const auto given = texts_.find(field);
  if (given == texts_.end()) {
    const std::optional<std::size_t> column = sheet_.column(field);
    return column ? row.cells[*column] : "";
  }
  return filled(given->second, [&](const std::string& name) {
    const std::optional<std::size_t> column = sheet_.column(name);
    if (!column)
      refuse("--set {} names no column '{}'; the columns are {}", field, excerpt(name),
             excerpts(sheet_.header.cells));
    return row.cells[*column];
  });
}

std::string RunTable::value(const Row& row, const std::string& field) const {
  const auto is_missing = [](const std::string& cell) {
    static const std::set<std::string> words = {"",     "na",  "n/a",  "#n/a",
                                                "<na>", "nan", "none", "null"};
    return words.contains(lower_case(cell));
  };
  // A text such as "boards/{file}" is missing where its column is.
  bool lacks_a_column = false;
  if (is_set(field)) {
    filled(texts_.at(field), [&](const std::string& name) {
      lacks_a_column = lacks_a_column || is_missing(row.cells[sheet_.column(name).value()]);
      return name;
    });
  }
  const std::string own = text(row, field);
  return lacks_a_column || is_missing(own) ? "" : own;
}

char RunTable::decimal_mark(const std::string& field) const {
  if (sheet_.separator == '\0') return '.';
  if (const auto known = decimal_marks_.find(field); known != decimal_marks_.end())
    return known->second;
  std::set<char> own;
  std::set<char> all;
  for (const Row& row : sheet_.rows) {
    own.insert(mark_shown(text(row, field)));
    for (const std::string& cell : row.cells) all.insert(mark_shown(cell));
  }
  own.erase('\0');
  all.erase('\0');
  const std::set<char>& shown = own.empty() ? all : own;
  return decimal_marks_[field] = shown.size() == 1 ? *shown.begin() : '\0';
}

double RunTable::number(const Row& row, const std::string& field, double most) const {
  const std::string cell = value(row, field);
  if (cell.empty()) return NAN;
  char decimal = mark_shown(cell);
  if (is_ambiguous(cell)) {
    const char own = cell[cell.size() - 4];
    const bool is_typed = is_set(field) && texts_.at(field) == cell && own == '.';
    decimal = most < 1000 || is_typed ? own : decimal_mark(field);
    // Semicolons part the fields where a comma is the decimal mark.
    if (decimal == '\0' && (own == ',') == (sheet_.separator == ';')) decimal = own;
    // Among points, a comma is as often a slip as a mark of thousands.
    if (decimal == '\0' || (own == ',' && decimal == '.'))
      refuse(
          "the {} in {} '{}' may be a decimal mark or part thousands; write the number without "
          "thousands, or with another count of decimals",
          own == ',' ? "comma" : "point", field, cell);
  }
  std::string digits = cell;
  if (decimal != '\0') std::erase(digits, decimal == '.' ? ',' : '.');
  std::ranges::replace(digits, ',', '.');
  const double number = to_number<double>(digits).value_or(NAN);
  if (!std::isfinite(number)) refuse("{} must be a number, not '{}'", field, excerpt(cell));
  return number;
}

std::int64_t RunTable::whole(const Row& row, const std::string& field, std::int64_t most) const {
  // A spreadsheet writes an exponent from twelve digits on, and has then dropped some.
  constexpr double shortened = 1e11;
  const std::string cell = value(row, field);
  std::optional<std::int64_t> number =
      to_number<std::int64_t>(cell.ends_with(".0") ? cell.substr(0, cell.size() - 2) : cell);
  if (!number) {
    const double real = this->number(row, field, static_cast<double>(most));
    if (std::abs(real) < shortened && real == std::floor(real)) number = std::llround(real);
  }
  if (!number || *number < 0 || *number > most)
    refuse("{} must be a whole number from 0 to {}, not '{}'", field, most,
           excerpt(text(row, field)));
  return *number;
}

}  // namespace e2lab
