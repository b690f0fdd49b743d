#pragma once

#include <set>
#include <unordered_map>

#include "batch/plan/run_table.hpp"
#include "src/formats/document.hpp"

namespace e2lab {

/// Another solver's runs, from a table. Boards are rescored.
class ImportedRuns {
 public:
  struct Options {
    std::vector<Setting> fields;
    Rules rules = Rules::legal;  ///< for lines that name none
    bool events = false;         ///< the lines of a run are its new best scores
    ReadOptions reading;
  };

  /// A puzzle is one of `stored`, a built-in one, or a file. A refusal names the file and the line.
  ImportedRuns(const Source& table, Catalog stored, Options options);

  /// Takes a run that the results file has already off the list. Refuses one that differs.
  void strike(const Record& stored);

  [[nodiscard]] const Catalog& catalog() const { return catalog_; }
  [[nodiscard]] std::vector<const Record*> new_records() const;
  /// How many runs the table has, with those that it repeats.
  [[nodiscard]] std::size_t size() const {
    return options_.events ? runs_.size() : table_.rows().size();
  }

 private:
  using Row = RunTable::Row;
  struct Run {
    Record record;
    int line;
    bool is_new = true;
  };

  Record read(const Row& row);
  /// A file beside the table, or else in the present folder.
  [[nodiscard]] std::string path_of(const std::string& name) const;
  /// Empty if the line has no board.
  [[nodiscard]] Source board_of(const Row& row) const;
  const Puzzle& puzzle_of(const Row& row, const Source& board);
  void read_result(const Row& row, const Source& board, const Puzzle& puzzle, Record& record) const;
  void note_variant(const std::string& name);
  void give_seeds_to_like_lines(std::vector<Record>& records) const;
  void add(Record record, int line);

  std::string file_;
  Options options_;
  RunTable table_;
  Catalog stored_;
  Catalog catalog_;
  std::map<std::string, Puzzle> puzzles_;  // by what the table calls them
  std::set<std::string> variants_;
  std::vector<Run> runs_;
  std::unordered_map<std::uint64_t, std::size_t> by_identity_;
};

}  // namespace e2lab
