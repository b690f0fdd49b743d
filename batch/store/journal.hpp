#pragma once

#include <optional>

#include "batch/record.hpp"
#include "batch/store/catalog.hpp"
#include "batch/store/descriptor.hpp"

// FILE.h5.journal: checksummed entries, only ever appended. A header comes first, then runs, and
// the whole catalog again whenever it grows.

namespace e2lab {

/// Beside the file that `path` leads to, so that every name of a file shares one journal.
std::string journal_path(const std::string& path);

struct JournalHeader {
  std::int64_t file_id = 0;
  std::uint64_t first_row = 0;  ///< the rows that the file had when the journal began
};

template <>
inline constexpr std::tuple columns_of<JournalHeader>{
    Column{"file_id", &JournalHeader::file_id}, Column{"first_row", &JournalHeader::first_row}};

std::string journal_entry(const JournalHeader& header);
std::string journal_entry(const Catalog& catalog);
std::string journal_entry(const Record& record);

struct JournalPosition {
  std::uint64_t offset = 0;
  std::uint64_t row = 0;  ///< of the next run, counted in the whole file
};

/// Reads the entries up to `end`. One that is cut short ends the journal, as a kill may leave it;
/// one that fails its checksum is refused.
class JournalCursor {
 public:
  JournalCursor(const Descriptor& file, JournalPosition from, std::uint64_t end)
      : file_(file), position_(from), end_(end) {}

  /// Reads on to the next run of row `first_row` or later, noting the other entries on the way.
  bool next_run(Record& record, std::uint64_t first_row);

  [[nodiscard]] JournalPosition position() const { return position_; }
  [[nodiscard]] const std::optional<JournalHeader>& header() const { return header_; }
  [[nodiscard]] const std::optional<Catalog>& catalog() const { return catalog_; }

 private:
  /// Empty if the journal ends first.
  std::string_view peek(std::size_t count);

  const Descriptor& file_;
  JournalPosition position_;
  std::uint64_t end_;
  std::string buffer_;
  std::uint64_t buffer_offset_ = 0;
  std::optional<JournalHeader> header_;
  std::optional<Catalog> catalog_;
};

}  // namespace e2lab
