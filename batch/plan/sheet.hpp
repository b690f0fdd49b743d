#pragma once

#include <optional>
#include <span>

#include "src/formats/source.hpp"

namespace e2lab {

/// A table as a spreadsheet or a script saves it: JSON Lines, or a header and rows with commas,
/// semicolons or tabs, and quotes as in RFC 4180.
struct Sheet {
  struct Entry {
    int line;
    std::vector<std::string> cells;  ///< trimmed, and as many as the header has
  };

  /// The header is the first line with two of the `expected` names, so titles may stand above it;
  /// or else the first with most cells. Skips empty rows, and comments that begin with '#'. A
  /// refusal names the file and the line.
  Sheet(const Source& source, std::span<const std::string> expected);

  /// The column of that name, in small letters. Refuses a name that stands twice.
  [[nodiscard]] std::optional<std::size_t> column(std::string_view name) const;

  Entry header{};  ///< in small letters
  std::vector<Entry> rows;
  char separator = '\0';  ///< none for JSON Lines

 private:
  void read_json_lines(const std::string& file, std::string_view text);
};

}  // namespace e2lab
