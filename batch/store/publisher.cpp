#include "batch/store/publisher.hpp"

#include <fcntl.h>

#include <filesystem>

#include "batch/store/results_file.hpp"

namespace e2lab {
namespace {

constexpr std::size_t rows_a_write = 2048;
constexpr std::size_t bytes_a_copy = std::size_t{4} << 20U;
/// A sync cannot be interrupted, so none may have much more than this to write.
constexpr std::size_t bytes_a_sync = std::size_t{32} << 20U;

}  // namespace

void Publisher::discard_draft() const {
  std::error_code nothing_there;
  std::filesystem::remove(draft_path(), nothing_there);
}

bool Publisher::replace_file(const std::function<bool()>& write) const {
  try {
    if (!write()) {
      discard_draft();
      return false;
    }
    Descriptor(draft_path(), O_WRONLY).sync();
    std::filesystem::rename(draft_path(), path_);
    Descriptor(std::filesystem::absolute(path_).parent_path(), O_RDONLY).sync();
    return true;
  } catch (...) {
    discard_draft();
    throw;
  }
}

void Publisher::create() const {
  replace_file([&] {
    ResultsFile::create(draft_path());
    return true;
  });
}

bool Publisher::copy_to_draft(const Impatience& give_up) const {
  const Descriptor original(path_, O_RDONLY);
  const Descriptor draft(draft_path(), O_WRONLY | O_CREAT | O_TRUNC);
  std::filesystem::permissions(draft_path(), std::filesystem::status(path_).permissions());
  for (std::uint64_t offset = 0, size = original.size(); offset < size; offset += bytes_a_copy) {
    if (give_up()) return false;
    if (offset > 0 && offset % bytes_a_sync == 0) draft.sync();
    draft.write(offset,
                original.read(offset, std::min<std::uint64_t>(bytes_a_copy, size - offset)));
  }
  return true;
}

bool Publisher::extend_draft(JournalCursor& cursor, const Impatience& give_up) const {
  ResultsFile draft(draft_path(), hdf5::File::Mode::append);
  std::vector<Record> records(rows_a_write);
  std::uint64_t synced = cursor.position().offset;
  for (std::size_t count = rows_a_write; count == rows_a_write;) {
    if (give_up()) return false;
    count = 0;
    while (count < rows_a_write && cursor.next_run(records[count], draft.rows())) ++count;
    draft.append(std::span(records).first(count));
    if (cursor.position().offset - synced > bytes_a_sync) {
      Descriptor(draft_path(), O_WRONLY).sync();
      synced = cursor.position().offset;
    }
  }
  if (const auto& later = cursor.catalog()) {
    Catalog catalog = draft.catalog();
    catalog.absorb(*later);
    draft.replace_catalog(catalog);
  }
  draft.close();
  return true;
}

bool Publisher::publish(std::uint64_t end, const Impatience& give_up) {
  if (published_.offset == end) return true;
  JournalCursor cursor(journal_, published_, end);
  if (!replace_file([&] { return copy_to_draft(give_up) && extend_draft(cursor, give_up); }))
    return false;
  published_ = cursor.position();
  return true;
}

}  // namespace e2lab
