#pragma once

#include <optional>

#include "batch/files/descriptor.hpp"
#include "batch/store/journal_entry.hpp"

// FILE.h5.journal: checksummed entries, only ever appended. A header comes first, then runs, and
// the whole catalog again whenever it grows.

namespace e2lab {

/// Beside the file that `path` leads to, so that every name of a file shares one journal.
std::string journal_path(const std::string& path);

struct JournalPosition {
  std::uint64_t offset = 0;
  std::uint64_t row = 0;  ///< of the next run, counted in the whole file
};

/// Reads the sound entries up to byte `end`, and passes over any other bytes.
class JournalCursor {
 public:
  JournalCursor(const Descriptor& file, JournalPosition from, std::uint64_t end)
      : file_(file), position_(from), end_(end) {}

  /// Reads on to the next run of row `first_row` or later, noting the other entries on the way.
  bool next_run(Record& record, std::uint64_t first_row);

  /// Lets it read on, as the journal has grown.
  void extend(std::uint64_t end) { end_ = end; }
  [[nodiscard]] std::uint64_t end() const { return end_; }
  /// Just past the last sound entry so far.
  [[nodiscard]] JournalPosition position() const { return position_; }
  [[nodiscard]] const std::optional<JournalHeader>& header() const { return header_; }
  [[nodiscard]] const std::optional<Catalog>& catalog() const { return catalog_; }
  /// Whether sound entries followed damaged ones. The rows cannot be counted then.
  [[nodiscard]] bool has_gaps() const { return has_gaps_; }
  /// The format of its entries. No writer adds to a journal of an older one.
  [[nodiscard]] int version() const { return version_; }
  /// Whether what follows the last sound entry is anything but an entry that is still being
  /// written, or that a kill cut short.
  [[nodiscard]] bool ends_in_damage();

 private:
  /// Empty if the journal ends first.
  std::string_view peek(std::uint64_t offset, std::size_t count);
  std::optional<Envelope> envelope_at(std::uint64_t offset);
  /// Empty after the last one.
  std::string_view next_sound_body();

  const Descriptor& file_;
  JournalPosition position_;
  std::uint64_t end_;
  std::string buffer_;
  std::uint64_t buffer_offset_ = 0;
  std::optional<JournalHeader> header_;
  std::optional<Catalog> catalog_;
  bool has_gaps_ = false;
  int version_ = format_version;
};

}  // namespace e2lab
