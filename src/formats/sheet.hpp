#pragma once

#include <optional>
#include <span>

#include "src/formats/source.hpp"

namespace e2lab {

/// A table under a header, as a spreadsheet or a script saves it: with commas, semicolons or tabs,
/// and quotes as in RFC 4180.
struct Sheet {
  struct Entry {
    int line;
    std::vector<std::string> cells;  ///< trimmed, and as many as the header has
  };

  /// The header is the first line with two of the `expected` names, so titles may stand above it.
  /// Skips empty rows, and comments that begin with '#'. A refusal names the file and the line.
  Sheet(const Source& source, std::span<const std::string_view> expected);

  /// The column of that name, in any letter case. Refuses a name that stands twice.
  [[nodiscard]] std::optional<std::size_t> column(std::string_view name) const;
  /// A cell's number, whose decimal mark may be a comma. Refuses anything else, naming `what`.
  [[nodiscard]] double number(const std::string& cell, std::string_view what) const;

  Entry header{};  ///< in small letters
  std::vector<Entry> rows;
  char separator = ',';
};

/// Whether a spreadsheet would run the text as a formula, unless a ' is put before it. A `Sheet`
/// takes that mark off again, so a text that has such marks of its own needs one too.
bool needs_text_mark(std::string_view text);

}  // namespace e2lab
