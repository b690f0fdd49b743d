#pragma once

#include <memory>
#include <span>

#include "batch/record.hpp"
#include "batch/store/catalog.hpp"
#include "batch/store/hdf5.hpp"

namespace e2lab {

inline constexpr std::int64_t format_version = 1;

/// The layout of a `.h5` file, as docs/results.md describes it.
class ResultsFile {
 public:
  /// Writes a file with no runs.
  static void create(const std::string& path);

  /// Refuses a file that is not ours, or is of a newer format. Damage throws `hdf5::Error`.
  ResultsFile(const std::string& path, hdf5::File::Mode mode);
  ~ResultsFile();

  /// A random number that ties a journal to this file.
  [[nodiscard]] std::int64_t id() const;
  [[nodiscard]] std::size_t rows() const;
  [[nodiscard]] Catalog catalog() const;
  /// The next few rows; none at the end.
  void read(std::vector<Record>& records);

  void replace_catalog(const Catalog& catalog);
  void append(std::span<const Record> records);
  void close();

 private:
  struct Tables;
  hdf5::File file_;
  std::unique_ptr<Tables> tables_;
};

}  // namespace e2lab
