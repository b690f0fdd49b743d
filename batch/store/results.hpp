#pragma once

#include "batch/store/reader.hpp"

namespace e2lab {

/// Where a row is stored.
struct RowPlace {
  std::size_t file = 0;
  std::uint64_t row = 0;
};

/// The rows of any set of results files, as one. Every command that reads rows gets them here.
/// A run that several files have comes once. Neither the rows nor the catalog depend on the order
/// of the files; only the order of the rows does.
class Results {
 public:
  /// What happens where files give one name two meanings, or one run two results.
  enum class Conflicts : std::uint8_t {
    refused,
    kept_apart,  ///< under names such as "warm (of a.h5)", with a warning
  };

  /// The rows of `paths[0]` count first if `first_wins`, as for a file that is added to.
  explicit Results(std::vector<std::string> paths, const StoreOptions& options = {},
                   Conflicts conflicts = Conflicts::kept_apart, bool first_wins = false);

  [[nodiscard]] const std::vector<std::string>& paths() const { return paths_; }
  [[nodiscard]] const Catalog& catalog() const { return catalog_; }
  [[nodiscard]] const CatalogIndex& index() const { return index_; }
  [[nodiscard]] const VariantEntry& variant(const Record& record) const {
    return catalog_.variants[index_.variant(record)];
  }

  /// The next row, or null. It is valid until the next call, and its board has been rescored.
  const Record* next();
  /// Of the row that `next` gave.
  [[nodiscard]] RowPlace place() const { return {next_.file, next_.row - 1}; }
  /// The rows that `next` has passed over so far, as another file has them too.
  [[nodiscard]] std::uint64_t duplicates() const { return duplicates_; }
  /// Passes over the first rows of a single file. Call before `next`.
  void skip(std::uint64_t rows) { reader_->skip(next_.row = rows); }

 private:
  class Survey;
  /// What the survey found of one of several files.
  struct Part {
    std::int64_t id = 0;
    Catalog catalog;
    std::vector<bool> is_fresh;  // by row
    Catalog::Names variants;
    Catalog::Names puzzles;
  };

  std::vector<std::string> paths_;
  std::vector<Part> parts_;  // none for a single file, which needs no survey
  Catalog catalog_;
  CatalogIndex index_;
  std::optional<StoreReader> reader_;
  RowPlace next_;
  std::uint64_t duplicates_ = 0;
};

}  // namespace e2lab
