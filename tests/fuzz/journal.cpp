// The journal. The input is one entry with a right checksum, and then follows as it is.
#include "batch/store/journal.hpp"

#include <fcntl.h>
#include <zlib.h>

#include <array>

#include "src/util/error.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  using namespace e2lab;
  const auto length = static_cast<std::uint32_t>(size);
  const auto checksum =
      static_cast<std::uint32_t>(crc32(0, reinterpret_cast<const Bytef*>(bytes), length));
  const std::array envelope = {length, ~length, checksum};
  std::string journal = journal_entry(JournalHeader{});
  journal.append(reinterpret_cast<const char*>(envelope.data()), sizeof envelope);
  journal.append(bytes, size).append(bytes, size);

  static const Descriptor file(".", O_TMPFILE | O_RDWR);
  file.write(0, journal);
  try {
    JournalCursor cursor(file, {}, journal.size());
    for (Record record; cursor.next_run(record, 0);) journal_entry(record);
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
