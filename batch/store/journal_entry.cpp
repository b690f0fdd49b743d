#include "batch/store/journal_entry.hpp"

#include <zlib.h>

#include <bit>
#include <cstring>

#include "src/util/error.hpp"

namespace e2lab {
namespace {

static_assert(std::endian::native == std::endian::little);

/// Set in the kind of an entry whose format version follows. Version 1 has neither.
constexpr std::uint8_t versioned = 0x80;

std::uint32_t checksum_of(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

template <class Value>
concept Plain = std::is_arithmetic_v<Value>;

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
void take(std::string_view& bytes, Value& value, int version) {
  if constexpr (Plain<Value>) {
    take_bytes(bytes, &value, sizeof value);
  } else if constexpr (std::ranges::range<Value>) {
    std::uint32_t count = 0;
    take(bytes, count, version);
    require_bytes(bytes, count);
    value.resize(count);
    if constexpr (Plain<typename Value::value_type>) {
      take_bytes(bytes, value.data(), count * sizeof value[0]);
    } else {
      for (auto& item : value) take(bytes, item, version);
    }
  } else {
    const auto take_column = [&](const auto& column) {
      static const Value defaults{};
      if (column.options.since > version) {
        column.of(value) = column.of(defaults);
      } else {
        take(bytes, column.of(value), version);
      }
    };
    for_each_of(columns_of<Value>, take_column);
    if constexpr (std::is_same_v<Value, Record>) for_each_of(record_lists, take_column);
  }
}

template <class Value>
std::string entry_of(EntryBody::Kind kind, const Value& value) {
  std::string bytes(sizeof(Envelope), '\0');
  put<std::uint8_t>(bytes, static_cast<std::uint8_t>(kind) | versioned);
  put<std::uint8_t>(bytes, format_version);
  put(bytes, value);
  const std::string_view body = std::string_view(bytes).substr(sizeof(Envelope));
  const auto length = static_cast<std::uint32_t>(body.size());
  const Envelope envelope{length, ~length, checksum_of(body)};
  std::memcpy(bytes.data(), &envelope, sizeof envelope);
  return bytes;
}

}  // namespace

std::string journal_entry(const JournalHeader& header) {
  return entry_of(EntryBody::Kind::header, header);
}
std::string journal_entry(const Catalog& catalog) {
  return entry_of(EntryBody::Kind::catalog, catalog);
}
std::string journal_entry(const Record& record) { return entry_of(EntryBody::Kind::run, record); }

bool Envelope::seals(std::string_view body) const { return checksum_of(body) == checksum; }

EntryBody::EntryBody(std::string_view bytes) : fields_(bytes) {
  std::uint8_t kind = 0;
  take(fields_, kind, version_);
  if ((kind & versioned) != 0) take(fields_, version_, version_);
  if (version_ > format_version) {
    refuse(
        "its journal has format version {}, and this e2lab reads versions 1 to {}; use a newer "
        "e2lab",
        version_, format_version);
  }
  kind_ = static_cast<Kind>(kind & ~versioned);
  if (kind_ < Kind::header || kind_ > Kind::run) refuse("an entry of its journal is malformed");
}

void EntryBody::read(JournalHeader& header) { take(fields_, header, version_); }
void EntryBody::read(Catalog& catalog) { take(fields_, catalog, version_); }
void EntryBody::read(Record& record) { take(fields_, record, version_); }

bool could_begin_journal(std::string_view bytes) {
  if (bytes.find_first_not_of('\0') == std::string_view::npos) return true;
  // A header's length is small, so it is one byte and then zeros, and the same inverted.
  const char first = bytes.front();
  const std::string lengths = {first, 0, 0, 0, static_cast<char>(~first), '\xFF', '\xFF', '\xFF'};
  return (first == 17 || first == 18) && lengths.starts_with(bytes.substr(0, lengths.size()));
}

}  // namespace e2lab
