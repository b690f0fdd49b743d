#pragma once

#include <string>

#include "batch/record/catalog.hpp"
#include "batch/record/record.hpp"

// The bytes of one entry of a journal; docs/results.md has the layout.

namespace e2lab {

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

/// What stands before each entry's body. The length is there twice, so that the start of an entry
/// can be told from other bytes.
struct Envelope {
  std::uint32_t length;
  std::uint32_t inverted_length;
  std::uint32_t checksum;

  [[nodiscard]] bool plausible() const { return length == ~inverted_length && length > 0; }
  [[nodiscard]] bool seals(std::string_view body) const;
};

/// A body whose checksum has been verified.
class EntryBody {
 public:
  enum class Kind : std::uint8_t { header = 1, catalog, run };

  /// Refuses one of a newer format.
  explicit EntryBody(std::string_view bytes);
  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] int version() const { return version_; }

  /// Each refuses a body that is malformed.
  void read(JournalHeader& header);
  void read(Catalog& catalog);
  void read(Record& record);

 private:
  std::string_view fields_;
  Kind kind_{};
  std::uint8_t version_ = 1;
};

/// Whether a journal could begin with these bytes, once a kill or a power cut has had its way.
bool could_begin_journal(std::string_view bytes);

}  // namespace e2lab
