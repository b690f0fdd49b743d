#include "src/formats/source.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>

#include <nlohmann/json.hpp>

#include "src/util/error.hpp"
#include "src/util/file_claims.hpp"
#include "src/util/text.hpp"

namespace e2lab {

Source read_file(const std::string& path, std::size_t limit) {
  Source source{path == "-" ? "standard input" : path, {}};
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> opened(
      path == "-" ? nullptr : std::fopen(path.c_str(), "rb"), &std::fclose);
  std::FILE* file = path == "-" ? stdin : opened.get();
  if (file == nullptr) refuse("{}: {}", path, std::strerror(errno));
  claim_input(path);
  std::string block(std::size_t{1} << 16U, '\0');
  while (const std::size_t got = std::fread(block.data(), 1, block.size(), file)) {
    if (block.starts_with("\x89HDF")) refuse("{}: it is a results file, not text", source.name);
    if (block.find('\0') < got)
      refuse("{}: it is binary or UTF-16; save it as UTF-8 text", source.name);
    source.text.append(block, 0, got);
    if (source.text.size() > limit)
      refuse("{}: it is past the limit of {} MB", source.name, limit >> 20U);
  }
  if (std::ferror(file) != 0) refuse("{}: {}", source.name, std::strerror(errno));
  if (source.text.starts_with("\xEF\xBB\xBF")) source.text.erase(0, 3);
  try {
    // The library checks the encoding as it writes.
    static_cast<void>(nlohmann::json(source.text).dump());
  } catch (const nlohmann::json::type_error& error) {
    const std::string_view cause = error.what();
    refuse("{}: {}; save it as UTF-8 text", source.name, cause.substr(cause.find(' ') + 1));
  }
  return source;
}

bool is_letters(std::string_view text) {
  return text.size() >= 16 &&
         text.find_first_not_of("abcdefghijklmnopqrstuvwxyz") == std::string_view::npos;
}

bool is_literal(std::string_view argument) {
  const std::string_view text = trim(argument);
  const auto holds = [&](std::string_view part) {
    return text.find(part) != std::string_view::npos;
  };
  return lower_case(text).find("board_edges") != std::string::npos || holds("://") || holds("\n") ||
         text.starts_with('{') || is_letters(text);
}

Source read_argument(const std::string& argument, std::size_t limit) {
  std::error_code unusable_as_path;
  if (is_literal(argument) && !std::filesystem::exists(argument, unusable_as_path))
    return {"the argument", argument};
  return read_file(argument, limit);
}

std::string_view take_line(std::string_view& text) {
  const auto end = static_cast<std::size_t>(
      std::ranges::find_if(text, [](char letter) { return letter == '\r' || letter == '\n'; }) -
      text.begin());
  const std::string_view line = text.substr(0, end);
  text.remove_prefix(std::min(text.size(), end + (text.substr(end, 2) == "\r\n" ? 2 : 1)));
  return line;
}

bool is_spreadsheet_error(std::string_view text) {
  constexpr std::array<std::string_view, 7> errors = {"#N/A",   "#REF!", "#DIV/0!", "#VALUE!",
                                                      "#NAME?", "#NUM!", "#NULL!"};
  return std::ranges::any_of(errors,
                             [&](std::string_view error) { return text.starts_with(error); });
}

void require_within_limits(std::string_view text, std::size_t limit) {
  constexpr int most_lines = 100'000;
  if (text.size() > limit) refuse("it is past the limit of {} MB", limit >> 20U);
  for (int count = 0; !text.empty();) {
    const std::string_view line = take_line(text);
    if (line.size() > max_source_bytes) require_within_limits(line, max_source_bytes);
    if (!trim(line).empty() && ++count > most_lines)
      refuse("it is past the limit of {} lines", most_lines);
  }
}

std::vector<Line> lines_of(std::string_view text) {
  std::vector<Line> lines;
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view untrimmed = take_line(text);
    const std::string_view line = trim(untrimmed);
    const bool comment = (line.starts_with('#') && !is_spreadsheet_error(line) &&
                          line.find("board_edges=") == std::string_view::npos) ||
                         line.starts_with("//") || line.starts_with('%') ||
                         line.starts_with("c ") || line == "c";
    if (!line.empty()) lines.push_back({number, line, untrimmed, comment});
  }
  return lines;
}

std::vector<Line> content_lines(std::string_view text) {
  std::vector<Line> lines = lines_of(text);
  std::erase_if(lines, [](const Line& line) { return line.comment; });
  return lines;
}

std::string unfenced(std::string_view text) {
  if (text.find("```") == std::string_view::npos) return std::string(text);
  std::string inside;
  int fences = 0;
  for (std::string_view rest = text; !rest.empty(); inside += '\n') {
    const std::string_view line = take_line(rest);
    if (trim(line).starts_with("```")) {
      ++fences;
    } else if (fences % 2 == 1) {
      inside += line;
    }
  }
  return trim(inside).empty() ? std::string(text) : inside;
}

}  // namespace e2lab
