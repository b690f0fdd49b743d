#pragma once

#include <toml++/toml.h>

#include <optional>
#include <string>
#include <vector>

#include "src/formats/source.hpp"
#include "src/util/error.hpp"

namespace e2lab {

toml::table parse_toml(const Source& given);

/// A value of a TOML file, whose refusals name the file, the line and the key.
class TomlValue {
 public:
  TomlValue(const toml::node& node, std::string key) : node_(&node), key_(std::move(key)) {}

  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] std::string place() const;
  template <class Work>
  auto at_line(const Work& work) const {
    return at_place(place(), work);
  }

  [[nodiscard]] std::string text() const;
  /// A text, or a number as it would be typed.
  [[nodiscard]] std::string spelled() const;
  [[nodiscard]] std::int64_t whole(std::int64_t least, std::int64_t most) const;
  /// A number, or a time such as "36h".
  [[nodiscard]] double seconds(double least, double most) const;
  /// The items of a list that is not empty; a lone value is a list of one.
  [[nodiscard]] std::vector<TomlValue> items() const;

  /// Refuses anything but a table with some of these keys.
  void require_keys(const std::vector<std::string>& known) const;
  std::optional<TomlValue> operator[](std::string_view key) const;
  /// The values under a table in the order of the file, with nested keys joined by dots.
  [[nodiscard]] std::vector<TomlValue> leaves() const;

 private:
  [[nodiscard]] const toml::table& table() const;
  [[noreturn]] void must_be(std::string_view what) const;

  const toml::node* node_;
  std::string key_;
};

}  // namespace e2lab
