#pragma once

#include <optional>
#include <unordered_set>

#include "batch/store/held_file.hpp"
#include "batch/store/journal.hpp"
#include "batch/store/results_file.hpp"

namespace e2lab {

/// Every run of one file that had finished when it was opened: those of the `.h5`, then the rest of
/// its journal. It keeps no lock, so a grid may go on writing. Commands read through `Results`.
class StoreReader {
 public:
  /// Refuses a file that is missing, foreign, newer or damaged, or that another program goes on
  /// holding.
  explicit StoreReader(std::string path, StoreOptions options = {});

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const Catalog& catalog() const { return catalog_; }

  /// The next run, or null. It is valid until the next call, and its board has been rescored.
  Record* next();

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

  std::string path_;
  StoreOptions options_;
  std::optional<Descriptor> journal_;
  std::optional<ResultsFile> file_;
  std::optional<JournalCursor> cursor_;
  State state_;
  Catalog catalog_;
  CatalogIndex index_;
  std::vector<Record> block_;
  std::size_t next_in_block_ = 0;
  Record from_journal_;
  Migration migration_;  // for the journal
  // With gaps in the journal, only a run's identity tells whether the file has it already.
  std::unordered_set<std::uint64_t> seen_;
};

/// Whether a file of a journal's name is someone else's.
bool is_foreign_journal(const Descriptor& file);

}  // namespace e2lab
