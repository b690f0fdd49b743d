#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "batch/record/catalog.hpp"
#include "src/formats/document.hpp"
#include "src/formats/sheet.hpp"

namespace e2lab {

/// Another solver's runs, from a table with a line for each. Boards are rescored.
class ImportedRuns {
 public:
  /// A puzzle is one of `stored`, a built-in one, or a file. `rules` holds for lines that name
  /// none. A refusal names the file and the line.
  ImportedRuns(const Source& table, const Catalog& stored, Rules rules, ReadOptions options);

  /// Takes a run that the results file has already off the list. Refuses one that differs.
  void strike(const Record& stored);

  [[nodiscard]] const Catalog& catalog() const { return catalog_; }
  [[nodiscard]] std::vector<const Record*> new_records() const;
  [[nodiscard]] std::size_t lines() const { return sheet_.rows.size(); }

 private:
  struct Run {
    Record record;
    int line;
    bool is_new = true;
  };

  [[nodiscard]] std::string place_of(int line) const;
  void check_header() const;
  void add(const Sheet::Entry& row);
  /// Empty if the table has no such column.
  [[nodiscard]] std::string cell(const Sheet::Entry& row, std::string_view column) const;
  [[nodiscard]] std::int64_t whole(const Sheet::Entry& row, std::string_view column,
                                   std::int64_t most) const;
  const Puzzle& puzzle_named(const std::string& name);
  void read_result(const Sheet::Entry& row, const Puzzle& puzzle, Record& record) const;

  std::string file_;
  Sheet sheet_;
  Rules rules_;
  ReadOptions options_;
  Catalog stored_;
  Catalog catalog_;
  std::map<std::string, Puzzle> puzzles_;  // by what the table calls them
  std::set<std::string> variants_;
  std::vector<Run> runs_;
  std::unordered_map<std::uint64_t, std::size_t> by_identity_;
};

}  // namespace e2lab
