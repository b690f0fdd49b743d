#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace e2lab {

inline constexpr std::size_t max_source_bytes = std::size_t{4} << 20U;
/// For a file of many boards.
inline constexpr std::size_t max_list_bytes = std::size_t{256} << 20U;

/// UTF-8 text, and what to call it in a message.
struct Source {
  std::string name;
  std::string text;
  bool lines_are_rows = false;  ///< of a results file, which count from 0
};

/// A file, or standard input for "-". Refuses one that is past `limit` bytes or is not text.
Source read_file(const std::string& path, std::size_t limit = max_source_bytes);

/// Whether `text` could be the letters of a board.
bool is_letters(std::string_view text);
/// Whether an argument looks like a link, letters, JSON or several lines.
bool is_literal(std::string_view argument);
/// The file of that name, or else a literal argument itself.
Source read_argument(const std::string& argument, std::size_t limit = max_source_bytes);

struct Line {
  int number;  ///< from 1
  std::string_view text;
  std::string_view untrimmed;
  bool comment = false;
};

/// Takes the first line off `text`, whatever its line ending.
std::string_view take_line(std::string_view& text);

/// Whether it begins with what a spreadsheet writes for a failed formula, which is no comment.
bool is_spreadsheet_error(std::string_view text);

/// The lines that are not blank, trimmed.
std::vector<Line> lines_of(std::string_view text);
/// Those that are not comments either.
std::vector<Line> content_lines(std::string_view text);

/// Refuses more than `limit` bytes, and more or longer lines than a file of boards may have.
void require_within_limits(std::string_view text, std::size_t limit);

/// If the text has Markdown fences, what is between them; the other lines become blank.
std::string unfenced(std::string_view text);

}  // namespace e2lab
