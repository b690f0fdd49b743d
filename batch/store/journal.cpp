#include "batch/store/journal.hpp"

#include <zlib.h>

#include <bit>
#include <cstring>
#include <filesystem>

#include "src/util/error.hpp"

namespace e2lab {
namespace {

static_assert(std::endian::native == std::endian::little);

enum class EntryKind : std::uint8_t { header = 1, catalog, run };

/// The length is there twice, so that a damaged one is not taken for a journal cut short.
struct Envelope {
  std::uint32_t length;
  std::uint32_t inverted_length;
  std::uint32_t checksum;
};

std::uint32_t checksum_of(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

template <class Value>
concept Plain = std::is_arithmetic_v<Value> || std::is_enum_v<Value>;

template <class Value>
void put(std::string& bytes, const Value& value) {
  if constexpr (Plain<Value>) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else if constexpr (std::ranges::range<Value>) {
    put(bytes, static_cast<std::uint32_t>(value.size()));
    if constexpr (Plain<typename Value::value_type>) {
      bytes.append(reinterpret_cast<const char*>(value.data()), value.size() * sizeof value[0]);
    } else {
      for (const auto& item : value) put(bytes, item);
    }
  } else {
    const auto put_column = [&](const auto& column) { put(bytes, column.of(value)); };
    for_each_of(columns_of<Value>, put_column);
    if constexpr (std::is_same_v<Value, Record>) for_each_of(record_lists, put_column);
  }
}

void require_bytes(std::string_view bytes, std::size_t count) {
  if (count > bytes.size()) refuse("an entry of its journal is malformed");
}

void take_bytes(std::string_view& bytes, void* target, std::size_t count) {
  require_bytes(bytes, count);
  bytes.remove_prefix(bytes.copy(static_cast<char*>(target), count));
}

template <class Value>
void take(std::string_view& bytes, Value& value) {
  if constexpr (Plain<Value>) {
    take_bytes(bytes, &value, sizeof value);
  } else if constexpr (std::ranges::range<Value>) {
    std::uint32_t count = 0;
    take(bytes, count);
    require_bytes(bytes, count);
    value.resize(count);
    if constexpr (Plain<typename Value::value_type>) {
      take_bytes(bytes, value.data(), count * sizeof value[0]);
    } else {
      for (auto& item : value) take(bytes, item);
    }
  } else {
    const auto take_column = [&](const auto& column) { take(bytes, column.of(value)); };
    for_each_of(columns_of<Value>, take_column);
    if constexpr (std::is_same_v<Value, Record>) for_each_of(record_lists, take_column);
  }
}

template <class Value>
std::string entry_of(EntryKind kind, const Value& value) {
  std::string bytes(sizeof(Envelope), '\0');
  put(bytes, kind);
  put(bytes, value);
  const std::string_view body = std::string_view(bytes).substr(sizeof(Envelope));
  const auto length = static_cast<std::uint32_t>(body.size());
  const Envelope envelope{length, ~length, checksum_of(body)};
  std::memcpy(bytes.data(), &envelope, sizeof envelope);
  return bytes;
}

[[noreturn]] void refuse_damage(std::uint64_t offset) {
  refuse(
      "its journal is damaged at byte {}; move the .journal file away to go on from the runs in "
      "the .h5",
      offset);
}

}  // namespace

std::string journal_path(const std::string& path) {
  return std::filesystem::weakly_canonical(path).string() + ".journal";
}

std::string journal_entry(const JournalHeader& header) {
  return entry_of(EntryKind::header, header);
}
std::string journal_entry(const Catalog& catalog) { return entry_of(EntryKind::catalog, catalog); }
std::string journal_entry(const Record& record) { return entry_of(EntryKind::run, record); }

std::string_view JournalCursor::peek(std::size_t count) {
  const std::uint64_t offset = position_.offset;
  if (offset + count > end_) return {};
  if (offset + count > buffer_offset_ + buffer_.size()) {
    buffer_ =
        file_.read(offset, std::min(end_ - offset, std::max<std::uint64_t>(count, 1U << 20U)));
    buffer_offset_ = offset;
    if (buffer_.size() < count) return {};
  }
  return std::string_view(buffer_).substr(offset - buffer_offset_, count);
}

bool JournalCursor::next_run(Record& record, std::uint64_t first_row) {
  for (;;) {
    Envelope envelope{};
    std::string_view bytes = peek(sizeof envelope);
    if (bytes.empty()) return false;
    take_bytes(bytes, &envelope, sizeof envelope);
    if (envelope.length != ~envelope.inverted_length) refuse_damage(position_.offset);
    bytes = peek(sizeof envelope + envelope.length);
    if (bytes.empty()) return false;
    bytes.remove_prefix(sizeof envelope);
    if (checksum_of(bytes) != envelope.checksum) refuse_damage(position_.offset);

    EntryKind kind{};
    take(bytes, kind);
    if (kind > EntryKind::run || (kind == EntryKind::header) != (position_.offset == 0))
      refuse_damage(position_.offset);
    position_.offset += sizeof envelope + envelope.length;
    if (kind == EntryKind::header) {
      take(bytes, header_.emplace());
      position_.row = header_->first_row;
    } else if (kind == EntryKind::catalog) {
      take(bytes, catalog_.emplace());
    } else if (position_.row++ >= first_row) {
      take(bytes, record);
      return true;
    }
  }
}

}  // namespace e2lab
