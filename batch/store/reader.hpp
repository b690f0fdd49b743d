#pragma once

#include <map>
#include <optional>
#include <unordered_set>

#include "batch/store/held_file.hpp"
#include "batch/store/journal.hpp"
#include "batch/store/results_file.hpp"

namespace e2lab {

/// Every run that had finished when it was opened: those of the `.h5`, then the rest of its
/// journal. It keeps no lock, so a grid may go on writing.
class StoreReader {
 public:
  /// Refuses a file that is missing, foreign, newer or damaged, or that another program goes on
  /// holding.
  explicit StoreReader(std::string path, StoreOptions options = {});

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const Catalog& catalog() const { return catalog_; }
  [[nodiscard]] const Puzzle& puzzle(const std::string& name) const { return puzzles_.at(name); }
  /// The place of a run's variant in the catalog.
  [[nodiscard]] std::size_t variant_index(const Record& record) const {
    return variants_.at({record.variant, record.revision});
  }
  [[nodiscard]] const VariantEntry& variant(const Record& record) const {
    return catalog_.variants[variant_index(record)];
  }

  /// The next run, or null. It is valid until the next call, and its board has been rescored.
  const Record* next();

  /// Passes over the first rows, without reading those that it can. Call before `next`.
  void skip(std::uint64_t rows);

  /// What a writer needs to know.
  struct State {
    std::int64_t file_id = 0;
    std::uint64_t published_rows = 0;
    JournalPosition journal_end;  ///< just past its last sound entry; offset 0 if it has none
    bool journal_has_gaps = false;
    bool journal_is_old = false;
  };
  [[nodiscard]] const State& state() const { return state_; }
  /// As in `ResultsFile`. Call before `next`.
  void require_extensible() const;

 private:
  template <class Work>
  auto explaining(const Work& work) const;
  void open_files();
  void survey_journal();
  Record* next_from_journal();
  [[nodiscard]] bool in_catalog(const Record& record) const;

  std::string path_;
  StoreOptions options_;
  std::optional<Descriptor> journal_;
  std::optional<ResultsFile> file_;
  std::optional<JournalCursor> cursor_;
  State state_;
  Catalog catalog_;
  std::map<std::string, Puzzle> puzzles_;
  std::map<std::pair<std::string, int>, std::size_t> variants_;
  std::vector<Record> block_;
  std::size_t next_in_block_ = 0;
  Record from_journal_;
  Migration migration_;  // for the journal
  // With gaps in the journal, only a run's identity tells whether the file has it already.
  std::unordered_set<std::int64_t> seen_;
};

/// Whether a file of a journal's name is someone else's.
bool is_foreign_journal(const Descriptor& file);

}  // namespace e2lab
