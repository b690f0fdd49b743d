#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "batch/record/record.hpp"

namespace e2lab {

/// Named values, in order: one line of JSON or CSV.
class Fields {
 public:
  using Value = std::variant<std::monostate, bool, std::int64_t, std::uint64_t, double, std::string,
                             std::vector<std::string>, Board>;
  /// JSON may leave a field out. Every line of a CSV has the same ones.
  enum class In : std::uint8_t { both, csv, json };

  /// `name` must outlive this.
  template <class Any>
  Fields& add(std::string_view name, const Any& value, In in = In::both) {
    if constexpr (std::is_convertible_v<Any, std::string_view>) {
      return append(name, std::string(value), in);
    } else {
      return append(name, value, in);
    }
  }

  /// The columns of format version 1. JSON leaves out the frame of a run that has none.
  Fields& add_record(const Record& record);
  /// The columns that tell runs apart.
  Fields& add_key(const Record& record);
  /// `board_edges` and `url`; for a puzzle with more colours than letters, `board` as well.
  Fields& add_board(const Puzzle& puzzle, const Board& board);
  /// Goes last, so that the other columns of a CSV keep their places. JSON leaves out revision 1,
  /// and so does a CSV unless `in_csv`.
  Fields& add_revision(const Record& record, bool in_csv = false);

  [[nodiscard]] std::string json() const;
  [[nodiscard]] std::string csv() const;
  [[nodiscard]] std::string csv_header() const;

 private:
  struct Field {
    std::string_view name;
    Value value;
    In in;
  };

  Fields& append(std::string_view name, const Value& value, In in);

  std::vector<Field> fields_;
};

/// What `--json` prints for a run.
Fields run_fields(const Record& record, const Puzzle& puzzle);

/// Empty if the puzzle has more colours than a link has letters.
std::string link_if_any(const Puzzle& puzzle, const Board& board);
/// The link, or else the pieces in rows.
std::string link_or_grid(const Puzzle& puzzle, const Board& board);

}  // namespace e2lab
