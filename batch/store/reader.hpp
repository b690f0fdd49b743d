#pragma once

#include <map>
#include <optional>

#include "batch/store/journal.hpp"
#include "batch/store/results_file.hpp"

namespace e2lab {

/// Every run that had finished when it was opened: those of the `.h5`, then the rest of its
/// journal. It takes no lock, so a grid may go on writing.
class StoreReader {
 public:
  /// Refuses a file that is missing, foreign, newer or damaged.
  explicit StoreReader(std::string path);

  [[nodiscard]] const Catalog& catalog() const { return catalog_; }
  [[nodiscard]] const Puzzle& puzzle(const std::string& name) const { return puzzles_.at(name); }
  [[nodiscard]] const VariantEntry& variant(const std::string& name) const {
    return *variants_.at(name);
  }

  /// The next run, or null. It is valid until the next call, and its board has been rescored.
  const Record* next();
  /// The same, checking no more than the checksums.
  const Record* next_unscored();

  [[nodiscard]] std::int64_t file_id() const { return file_id_; }
  [[nodiscard]] std::uint64_t published_rows() const { return published_rows_; }
  /// Just past the journal's last whole entry; offset 0 if it has none.
  [[nodiscard]] JournalPosition journal_end() const { return journal_end_; }

 private:
  template <class Work>
  auto explaining(const Work& work) const;
  void open();
  void check(const Record& record) const;

  std::string path_;
  std::optional<Descriptor> journal_;
  std::optional<ResultsFile> file_;
  std::optional<JournalCursor> cursor_;
  std::int64_t file_id_ = 0;
  std::uint64_t published_rows_ = 0;
  JournalPosition journal_end_;
  Catalog catalog_;
  std::map<std::string, Puzzle> puzzles_;
  std::map<std::string, const VariantEntry*> variants_;
  std::vector<Record> block_;
  std::size_t next_in_block_ = 0;
  Record from_journal_;
};

}  // namespace e2lab
