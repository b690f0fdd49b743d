#include "batch/plan/toml_value.hpp"

#include <algorithm>
#include <cmath>

#include "src/util/text.hpp"

namespace e2lab {

namespace {

/// The length of the quoted string at the front of `text`.
std::size_t string_length(std::string_view text) {
  const char quote = text.front();
  const std::string triple(3, quote);
  const bool multiline = text.starts_with(triple);
  for (std::size_t i = multiline ? 3 : 1; i < text.size(); ++i) {
    if (quote == '"' && text[i] == '\\') {
      ++i;
    } else if (multiline && text.substr(i).starts_with(triple)) {
      return std::min(text.find_first_not_of(quote, i), text.size());
    } else if (!multiline && (text[i] == quote || text[i] == '\n')) {
      return i + 1;
    }
  }
  return text.size();
}

/// toml++ limits the depth of brackets, but recurses without limit over the parts of a dotted key.
void require_shallow_keys(const Source& source) {
  constexpr int most_parts = 16;
  const std::string_view text = source.text;
  int parts = 1;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (letter == '"' || letter == '\'') i += string_length(text.substr(i)) - 1;
    if (letter == '#') i = std::min(text.find('\n', i), text.size()) - 1;
    if (letter == '\n' || letter == ',' || letter == '=') parts = 1;
    if (letter == '.' && ++parts > most_parts) {
      refuse("{}, line {}: a key may have at most {} parts", source.name,
             std::ranges::count(text.substr(0, i), '\n') + 1, most_parts);
    }
  }
}

}  // namespace

toml::table parse_toml(const Source& given) {
  const bool fenced = trim(given.text).starts_with("```");
  const Source source{given.name, fenced ? unfenced(given.text) : given.text};
  require_shallow_keys(source);
  try {
    return toml::parse(source.text, source.name);
  } catch (const toml::parse_error& error) {
    refuse("{}, line {}: {}", source.name, error.source().begin.line, error.description());
  }
}

std::string TomlValue::place() const {
  const toml::source_region& where = node_->source();
  return fmt::format("{}, line {}", where.path ? *where.path : "", where.begin.line);
}

void TomlValue::must_be(std::string_view what) const {
  refuse("{}: {} must be {}", place(), excerpt(key_), what);
}

std::string TomlValue::text() const {
  if (!node_->is_string()) must_be("a text in quotes");
  return node_->as_string()->get();
}

std::string TomlValue::spelled() const {
  if (node_->is_integer()) return std::to_string(node_->as_integer()->get());
  if (node_->is_floating_point()) return fmt::format("{}", node_->as_floating_point()->get());
  if (!node_->is_string()) must_be("one number, or one text in quotes");
  return text();
}

std::int64_t TomlValue::whole(std::int64_t least, std::int64_t most) const {
  const double value = node_->is_number() ? to_number<double>(spelled()).value_or(NAN) : NAN;
  if (!(value >= static_cast<double>(least) && value <= static_cast<double>(most)) ||
      value != std::floor(value)) {
    must_be(fmt::format("a whole number from {} to {}", least, most));
  }
  return static_cast<std::int64_t>(value);
}

double TomlValue::seconds(double least, double most) const {
  const double value =
      node_->is_number() || node_->is_string() ? to_seconds(spelled()).value_or(NAN) : NAN;
  if (!(value >= least && value <= most))
    must_be(fmt::format("a number from {} to {}, or a time such as \"36h\"", least, most));
  return value;
}

std::vector<TomlValue> TomlValue::items() const {
  if (!node_->is_array()) return {*this};
  std::vector<TomlValue> listed;
  for (const toml::node& item : *node_->as_array()) listed.emplace_back(item, key_);
  if (listed.empty()) must_be("a list with something in it");
  return listed;
}

const toml::table& TomlValue::table() const {
  if (!node_->is_table()) must_be("a table, such as { key = value }");
  return *node_->as_table();
}

void TomlValue::require_keys(const std::vector<std::string>& known) const {
  for (const auto& entry : table()) {
    const std::string_view name = entry.first.str();
    if (std::ranges::count(known, name) == 0)
      TomlValue(entry.second, "").at_line([&] { refuse_choice("key", name, known); });
  }
}

std::optional<TomlValue> TomlValue::operator[](std::string_view key) const {
  const toml::node* found = table().get(key);
  if (found == nullptr) return std::nullopt;
  return TomlValue(*found, std::string(key));
}

std::vector<TomlValue> TomlValue::leaves() const {
  std::vector<TomlValue> found;
  for (const auto& [name, node] : table()) {
    const TomlValue value(node, std::string(name.str()));
    if (!node.is_table()) {
      found.push_back(value);
      continue;
    }
    for (const TomlValue& leaf : value.leaves())
      found.emplace_back(*leaf.node_, value.key_ + '.' + leaf.key_);
  }
  std::ranges::sort(found, [](const TomlValue& a, const TomlValue& b) {
    return a.node_->source().begin < b.node_->source().begin;
  });
  return found;
}

}  // namespace e2lab
