#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace e2lab {

std::string_view trim(std::string_view text);
/// Changes A to Z alone.
std::string lower_case(std::string_view text);

/// The non-empty runs between separators.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// Splits at commas outside round and square brackets, so that `a,b(1,2)` has two items.
std::vector<std::string> split_list(std::string_view text);

std::string join(const std::vector<std::string>& items, std::string_view separator);

/// The same words, with `separator` in place of each run of blanks between them.
std::string join_words(std::string_view text, std::string_view separator);

/// "a, b and c"; past `most` items, "a, b and 7 more".
std::string listed(std::vector<std::string> items, std::size_t most);

/// "1 round", "2 rounds".
std::string counted(std::uint64_t count, std::string_view noun);

/// A line that a shell would split into these words.
std::string shell_words(const std::vector<std::string>& words);
/// The same as a call of e2lab.
inline std::string shell_command(const std::vector<std::string>& words) {
  return "e2lab " + shell_words(words);
}

/// The same file, under a name that no command takes for a flag.
inline std::string as_argument(const std::string& path) {
  return path.starts_with('-') && path != "-" ? "./" + path : path;
}

/// A short, printable part of a user's text, for a message.
std::string excerpt(std::string_view text);

/// Whether a spreadsheet would run the text as a formula, unless a ' is put before it. `import`
/// takes that mark off again, so a text that has such marks of its own needs one too.
inline bool needs_text_mark(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" '");
  return first != std::string_view::npos && text.find_first_of("=+-@") == first;
}

/// Text that is safe inside an HTML or SVG element or attribute.
std::string escape_markup(std::string_view text);

/// A number of seconds, or a time with a unit: "90s", "5m", "36h" or "7d".
std::optional<double> to_seconds(std::string_view text);

/// Eight hexadecimal digits of a hash, for a name.
std::string short_hash(std::uint64_t hash);

/// The `name` of each item.
template <class Items>
std::vector<std::string> names_of(const Items& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const auto& item : items) names.emplace_back(item.name);
  return names;
}

/// The number that the whole of `text` spells, if it fits `Number`.
template <class Number>
std::optional<Number> to_number(std::string_view text, int base = 10) {
  Number value{};
  const char* end = text.data() + text.size();
  std::from_chars_result result{};
  if constexpr (std::is_integral_v<Number>) {
    result = std::from_chars(text.data(), end, value, base);
  } else {
    result = std::from_chars(text.data(), end, value);
  }
  if (result.ec != std::errc() || result.ptr != end) return std::nullopt;
  return value;
}

}  // namespace e2lab
