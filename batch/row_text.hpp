#pragma once

#include <fmt/format.h>

#include <cmath>
#include <string>
#include <string_view>

#include "batch/record.hpp"
#include "src/formats/json.hpp"

namespace e2lab {

/// One line of JSON or CSV, built field by field.
class RowText {
 public:
  enum class Format : std::uint8_t { jsonl, csv };

  explicit RowText(Format format = Format::jsonl) : format_(format) {}

  RowText& add(std::string_view name, std::string_view text);
  template <class Number>
  requires std::is_arithmetic_v<Number> RowText& add(std::string_view name, Number number) {
    if constexpr (std::is_floating_point_v<Number>) {
      if (!std::isfinite(number)) return add_missing(name);
    }
    return add_verbatim(name, fmt::to_string(number));
  }
  RowText& add_missing(std::string_view name);
  RowText& add_verbatim(std::string_view name, std::string_view text);

  /// The columns of a record. JSON leaves out the frame of a run that has none.
  RowText& add_record(const Record& record);
  /// The columns that tell runs apart.
  RowText& add_key(const Record& record);
  /// `board_edges` and `url`; for a puzzle with more colours than letters, `board` as well.
  RowText& add_board(const Puzzle& puzzle, const Board& board);

  [[nodiscard]] std::string line() const;
  [[nodiscard]] const std::string& csv_header() const { return header_; }

 private:
  Format format_;
  std::string header_;
  std::string text_;
};

/// What `--json` prints for a run.
std::string record_json(const Record& record, const Puzzle& puzzle);

/// Empty if the puzzle has more colours than a link has letters.
std::string link_if_any(const Puzzle& puzzle, const Board& board);

}  // namespace e2lab
