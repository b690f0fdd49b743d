#pragma once

#include <memory>
#include <span>

#include "batch/store/hdf5.hpp"
#include "batch/store/migration.hpp"

namespace e2lab {

/// The layout of a `.h5` file, as docs/results.md describes it.
class ResultsFile {
 public:
  /// Writes a file with no runs.
  static void create(const std::string& path);

  /// Refuses a file that is not ours, or is of a newer format. Damage throws `hdf5::Error`.
  /// A file of an older format reads as a current one, and opened to append it becomes one.
  ResultsFile(const std::string& path, hdf5::File::Mode mode);
  ~ResultsFile();

  /// A random number that ties a journal to this file.
  [[nodiscard]] std::int64_t id() const { return file_.attribute("e2lab_id"); }
  [[nodiscard]] std::size_t rows() const;
  [[nodiscard]] const Catalog& catalog() const { return catalog_; }
  [[nodiscard]] const Migration& migration() const { return migration_; }
  /// The next few rows; none at the end.
  void read(std::vector<Record>& records);

  /// Refuses a file to which rows cannot be added without spoiling what a user put there.
  void require_extensible() const;
  /// Adds the entries that the file lacks.
  void extend_catalog(const Catalog& later) {
    if (catalog_.absorb(later, "its journal")) write_catalog();
  }
  void append(std::span<const Record> records);
  void close();

 private:
  struct Tables;
  void upgrade();
  void write_catalog();

  hdf5::File file_;
  int version_ = 0;
  Catalog catalog_;
  Migration migration_;
  std::unique_ptr<Tables> tables_;
};

}  // namespace e2lab
