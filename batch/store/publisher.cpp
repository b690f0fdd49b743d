#include "batch/store/publisher.hpp"

#include <fcntl.h>

#include "batch/files/draft.hpp"
#include "batch/store/held_file.hpp"
#include "batch/store/results_file.hpp"
#include "src/util/error.hpp"

namespace e2lab {
namespace {

constexpr std::size_t rows_a_write = 2048;
constexpr std::size_t bytes_a_copy = std::size_t{1} << 20U;
/// A sync cannot be interrupted, so none may have much more than this to write.
constexpr std::size_t bytes_a_sync = std::size_t{32} << 20U;

bool copy_into(const Draft& draft, const Descriptor& original, const Stop& stop) {
  for (std::uint64_t offset = 0, size = original.size(); offset < size; offset += bytes_a_copy) {
    if (stop.requested()) return false;
    if (offset > 0 && offset % bytes_a_sync == 0) draft.file().sync();
    draft.file().append_from(original, offset, bytes_a_copy);
  }
  return true;
}

bool add_to(const Draft& draft, const Additions& additions, const Stop& stop) {
  ResultsFile file(draft.path(), hdf5::File::Mode::append);
  if (file.id() != additions.file_id) refuse("another results file has taken its place");
  std::vector<Record> records(rows_a_write);
  std::uint64_t synced = draft.file().size();
  for (std::size_t count = rows_a_write; count == rows_a_write;) {
    if (stop.requested()) return false;
    count = 0;
    while (count < rows_a_write && additions.next_run(records[count], file.rows())) ++count;
    file.append(std::span(records).first(count));
    if (draft.file().size() > synced + bytes_a_sync) {
      draft.file().sync();
      synced = draft.file().size();
    }
  }
  file.extend_catalog(additions.catalog());
  file.close();
  return true;
}

}  // namespace

void publish_empty(const std::string& path) {
  Draft draft(path);
  ResultsFile::create(draft.path());
  draft.commit();
}

bool publish(const std::string& path, const Additions& additions, const Stop& stop) {
  // Others are kept out only for a moment, here and at the end, so that they can hardly collide
  // with us. What they write in between shows in the file's time.
  keep_writers_out(Descriptor(path, O_RDONLY));
  std::optional<const Descriptor> original(std::in_place, path, O_RDONLY);
  const auto as_copied = original->last_write();
  const auto changed = [&] {
    return original->last_write() != as_copied || !original->is_at(path);
  };
  Draft draft(path);
  try {
    if (!copy_into(draft, *original, stop) || !add_to(draft, additions, stop)) return false;
  } catch (const hdf5::OpenElsewhere&) {
    throw HeldElsewhere(false);
  } catch (const hdf5::Error&) {
    if (!changed()) throw;
  }
  draft.file().sync();
  keep_writers_out(*original);
  if (changed()) throw HeldElsewhere(true);
  original.reset();  // NFS keeps a file that is replaced while open, under a name of its own
  draft.commit();
  return true;
}

}  // namespace e2lab
