#include "batch/store/journal.hpp"

#include <algorithm>
#include <cstring>

#include "src/util/file_claims.hpp"

namespace e2lab {

std::string journal_path(const std::string& path) { return follow_links(path) + ".journal"; }

std::string_view JournalCursor::peek(std::uint64_t offset, std::size_t count) {
  if (offset + count > end_) return {};
  if (offset < buffer_offset_ || offset + count > buffer_offset_ + buffer_.size()) {
    buffer_ =
        file_.read(offset, std::min(end_ - offset, std::max<std::uint64_t>(count, 1U << 20U)));
    buffer_offset_ = offset;
    if (buffer_.size() < count) return {};
  }
  return std::string_view(buffer_).substr(offset - buffer_offset_, count);
}

std::optional<Envelope> JournalCursor::envelope_at(std::uint64_t offset) {
  const std::string_view bytes = peek(offset, sizeof(Envelope));
  if (bytes.empty()) return std::nullopt;
  Envelope envelope{};
  std::memcpy(&envelope, bytes.data(), sizeof envelope);
  return envelope;
}

std::string_view JournalCursor::next_sound_body() {
  for (std::uint64_t offset = position_.offset;; ++offset) {
    const std::optional<Envelope> envelope = envelope_at(offset);
    if (!envelope) return {};
    if (!envelope->plausible()) continue;
    const std::string_view body = peek(offset + sizeof(Envelope), envelope->length);
    if (body.empty() || !envelope->seals(body)) continue;
    has_gaps_ = has_gaps_ || offset > position_.offset;
    position_.offset = offset + sizeof(Envelope) + body.size();
    return body;
  }
}

bool JournalCursor::next_run(Record& record, std::uint64_t first_row) {
  for (std::string_view bytes; !(bytes = next_sound_body()).empty();) {
    EntryBody body(bytes);
    version_ = std::min(version_, body.version());
    if (body.kind() == EntryBody::Kind::header) {
      body.read(header_.emplace());
      position_.row = header_->first_row;
    } else if (body.kind() == EntryBody::Kind::catalog) {
      body.read(catalog_.emplace());
    } else if (position_.row++ >= first_row) {
      body.read(record);
      return true;
    }
  }
  return false;
}

bool JournalCursor::ends_in_damage() {
  const std::optional<Envelope> envelope = envelope_at(position_.offset);
  return envelope &&
         (!envelope->plausible() || position_.offset + sizeof(Envelope) + envelope->length <= end_);
}

}  // namespace e2lab
