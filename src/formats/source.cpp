#include "src/formats/source.hpp"

#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>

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
    if (block.find('\0') < got)
      refuse("{}: it is binary or UTF-16; save it as UTF-8 text", source.name);
    source.text.append(block, 0, got);
    if (source.text.size() > limit)
      refuse("{}: it is past the limit of {} MB", source.name, limit >> 20U);
  }
  if (std::ferror(file) != 0) refuse("{}: {}", source.name, std::strerror(errno));
  if (source.text.starts_with("\xEF\xBB\xBF")) source.text.erase(0, 3);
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
  return holds("board_edges") || holds("://") || holds("\n") || text.starts_with('{') ||
         is_letters(text);
}

Source read_argument(const std::string& argument) {
  std::error_code unusable_as_path;
  if (is_literal(argument) && !std::filesystem::exists(argument, unusable_as_path))
    return {"the argument", argument};
  return read_file(argument);
}

std::vector<Line> content_lines(std::string_view text) {
  std::vector<Line> lines;
  for (int number = 1; !text.empty(); ++number) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    const std::string_view line = trim(text.substr(0, end));
    text.remove_prefix(std::min(text.size(), end + (text.substr(end, 2) == "\r\n" ? 2 : 1)));
    const bool comment =
        (line.starts_with('#') && line.find("board_edges=") == std::string_view::npos) ||
        line.starts_with("//") || line.starts_with('%') || line.starts_with("c ") || line == "c";
    if (!line.empty() && !comment) lines.push_back({number, line});
  }
  return lines;
}

}  // namespace e2lab
