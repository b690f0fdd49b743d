#pragma once

#include <map>

#include "batch/plan/sheet.hpp"
#include "batch/plan/variant.hpp"

namespace e2lab {

/// A table of runs, read by field. A field is the column of its name, unless a setting gives it a
/// text, in which "{name}" stands for that column.
class RunTable {
 public:
  using Row = Sheet::Entry;

  RunTable(const Source& source, const std::vector<Setting>& settings);

  [[nodiscard]] const std::vector<Row>& rows() const { return sheet_.rows; }
  [[nodiscard]] std::string place_of(int line) const;
  [[nodiscard]] bool is_set(const std::string& field) const { return texts_.contains(field); }
  /// Refuses a table with none of these fields, and says how to give the first.
  void require_any(const std::vector<std::string>& fields) const;

  /// Empty if the table has no such field.
  [[nodiscard]] std::string text(const Row& row, const std::string& field) const;
  /// Empty too where a program has written that the value is missing, as with "NA".
  [[nodiscard]] std::string value(const Row& row, const std::string& field) const;
  /// NaN if it is missing. Either a point or a comma may be the decimal mark.
  [[nodiscard]] double number(const Row& row, const std::string& field,
                              double most = INFINITY) const;
  [[nodiscard]] std::int64_t whole(const Row& row, const std::string& field,
                                   std::int64_t most) const;

 private:
  /// The one that the field's numbers show, or else the whole table's; '\0' if they do not agree.
  [[nodiscard]] char decimal_mark(const std::string& field) const;

  std::string file_;
  std::map<std::string, std::string> texts_;
  Sheet sheet_;
  mutable std::map<std::string, char> decimal_marks_;
};

}  // namespace e2lab
