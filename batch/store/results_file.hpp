#pragma once

#include <memory>
#include <span>

#include "batch/record/catalog.hpp"
#include "batch/record/record.hpp"
#include "batch/store/hdf5.hpp"

namespace e2lab {

/// The layout of a `.h5` file, as docs/results.md describes it.
class ResultsFile {
 public:
  /// Writes a file with no runs.
  static void create(const std::string& path);

  /// Refuses a file that is not ours, or is of a newer format. Damage throws `hdf5::Error`.
  /// Opened to append, a file of an older format is brought up to the current one.
  ResultsFile(const std::string& path, hdf5::File::Mode mode);
  ~ResultsFile();

  /// A random number that ties a journal to this file.
  [[nodiscard]] std::int64_t id() const;
  [[nodiscard]] std::size_t rows() const;
  [[nodiscard]] Catalog catalog() const;
  /// The next few rows; none at the end.
  void read(std::vector<Record>& records);

  /// Refuses a file to which rows cannot be added without spoiling what a user put there.
  void require_extensible() const;
  /// Adds the entries that the file lacks.
  void extend_catalog(const Catalog& later);
  void append(std::span<const Record> records);
  void close();

 private:
  struct Tables;
  void upgrade();

  hdf5::File file_;
  int version_ = 0;
  std::unique_ptr<Tables> tables_;
};

}  // namespace e2lab
