#include "src/util/text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>

namespace e2lab {

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const auto first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower)
    letter = static_cast<char>(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
  return lower;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  std::array<bool, 256> parts_here{};
  for (const unsigned char separator : separators) parts_here[separator] = true;
  for (std::size_t first = 0, at = 0; at <= text.size(); ++at) {
    if (at < text.size() && !parts_here[static_cast<unsigned char>(text[at])]) continue;
    if (at > first) parts.push_back(text.substr(first, at - first));
    first = at + 1;
  }
  return parts;
}

std::vector<std::string> split_list(std::string_view text) {
  std::vector<std::string> items(1);
  int depth = 0;
  for (const char letter : text) {
    if (letter == '(' || letter == '[') ++depth;
    if (letter == ')' || letter == ']') --depth;
    if (letter == ',' && depth <= 0) {
      items.emplace_back();
    } else {
      items.back() += letter;
    }
  }
  for (auto& item : items) item = std::string(trim(item));
  return items;
}

std::string join(const std::vector<std::string>& items, std::string_view separator) {
  return fmt::to_string(fmt::join(items, separator));
}

std::string join_words(std::string_view text, std::string_view separator) {
  return fmt::to_string(fmt::join(split(text, " \t\r\n"), separator));
}

std::optional<double> to_seconds(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, double>, 5> units = {
      {{"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86400}}};
  for (const auto& [unit, seconds] : units) {
    if (!lower_case(text).ends_with(unit)) continue;
    if (const auto count = to_number<double>(trim(text.substr(0, text.size() - unit.size()))))
      return *count * seconds;
  }
  return to_number<double>(text);
}

std::string short_hash(std::uint64_t hash) { return fmt::format("{:08x}", hash >> 32U); }

std::string listed(std::vector<std::string> items, std::size_t most) {
  if (items.size() < 2) return join(items, "");
  const std::string last =
      items.size() > most ? std::to_string(items.size() - most) + " more" : items.back();
  items.resize(std::min(most, items.size() - 1));
  return join(items, ", ") + " and " + last;
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return std::to_string(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

std::string shell_words(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) {
    const bool plain = !word.empty() && std::ranges::all_of(word, [](unsigned char letter) {
      return std::isalnum(letter) != 0 ||
             std::string_view("-_./,=:+").find(static_cast<char>(letter)) != std::string_view::npos;
    });
    line += plain ? " " : " '";
    for (const char letter : word)
      line += letter == '\'' ? std::string(R"('\'')") : std::string(1, letter);
    line += plain ? "" : "'";
  }
  return line.erase(0, 1);
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::string shown(text.substr(0, longest));
  std::replace_if(
      shown.begin(), shown.end(), [](unsigned char letter) { return letter < ' '; }, ' ');
  return text.size() > longest ? shown + "..." : shown;
}

std::string escape_markup(std::string_view text) {
  std::string escaped;
  while (!text.empty()) {
    const char letter = text.front();
    // XML has no way at all to write U+FFFE, U+FFFF or a control character.
    const bool no_character = text.starts_with("\xEF\xBF\xBE") || text.starts_with("\xEF\xBF\xBF");
    if (no_character ||
        (static_cast<unsigned char>(letter) < ' ' && letter != '\n' && letter != '\t')) {
      escaped += "\xEF\xBF\xBD";
    } else if (std::string_view("&<>\"'").find(letter) == std::string_view::npos) {
      escaped += letter;
    } else {
      escaped += "&#" + std::to_string(static_cast<int>(letter)) + ';';
    }
    text.remove_prefix(no_character ? 3 : 1);
  }
  return escaped;
}

}  // namespace e2lab
