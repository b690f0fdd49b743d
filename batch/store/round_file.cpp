#include "batch/store/round_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <zlib.h>

#include <cstring>
#include <filesystem>

#include "batch/files/draft.hpp"

namespace e2lab {
namespace {

// A file is this mark, its identity, the core-seconds, the search's bytes, and a CRC-32 of all
// that.
constexpr std::string_view mark = "e2lab round\n";
constexpr std::size_t piece_bytes = std::size_t{1} << 20U;

std::uint32_t with_bytes(std::uint32_t checksum, std::string_view bytes) {
  return bytes.empty()
             ? checksum
             : crc32_z(checksum, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

bool is_whole(const Descriptor& file) {
  const std::uint64_t end = file.size() - sizeof(std::uint32_t);
  std::uint32_t checksum = 0;
  for (std::uint64_t at = 0; at < end; at += piece_bytes)
    checksum = with_bytes(checksum, file.read(at, std::min<std::uint64_t>(piece_bytes, end - at)));
  return file.read(end, sizeof checksum) ==
         std::string_view(reinterpret_cast<const char*>(&checksum), sizeof checksum);
}

}  // namespace

RoundFile::RoundFile(const std::string& results, std::int64_t seed, Options options)
    : path_(fmt::format("{}.round-{}", results, seed)), options_(std::move(options)) {}

void RoundFile::restore(const Contents& contents) {
  if (std::error_code absent; !std::filesystem::exists(path_, absent)) return;
  const Descriptor file(path_, O_RDONLY);
  if (file.read(0, mark.size()) != mark) {
    usable_ = false;
    return options_.warn(
        fmt::format("{} is not e2lab's, so this round cannot save its progress", path_));
  }
  const std::string heading = options_.identity + '\n';
  if (file.read(mark.size(), heading.size()) != heading)
    return options_.warn(
        fmt::format("{} is of another search or release; the round begins again", path_));
  if (!is_whole(file))
    return options_.warn(fmt::format("{} is damaged; the round begins again", path_));

  std::uint64_t at = mark.size() + heading.size();
  const Transfer read = [&](void* data, std::size_t bytes) {
    for (std::size_t done = 0; done < bytes; done += piece_bytes) {
      const std::string piece = file.read(at + done, std::min(piece_bytes, bytes - done));
      std::memcpy(static_cast<char*>(data) + done, piece.data(), piece.size());
    }
    at += bytes;
  };
  read(&earlier_core_seconds_, sizeof earlier_core_seconds_);
  contents(read);
}

void RoundFile::save(const Contents& contents) const {
  Draft::discard_abandoned(path_);
  Draft draft(path_);
  std::uint64_t at = 0;
  std::uint32_t checksum = 0;
  const auto write = [&](const void* data, std::size_t bytes) {
    const std::string_view part(static_cast<const char*>(data), bytes);
    draft.file().write(std::exchange(at, at + bytes), part);
    checksum = with_bytes(checksum, part);
  };
  const std::string heading = fmt::format("{}{}\n", mark, options_.identity);
  const double core_seconds = earlier_core_seconds_ + options_.core_seconds();
  write(heading.data(), heading.size());
  write(&core_seconds, sizeof core_seconds);
  contents(write);
  const std::uint32_t whole = checksum;
  write(&whole, sizeof whole);
  draft.commit();
}

void RoundFile::offer(const Contents& contents, bool last) {
  // A stop should be prompt, so it saves only what would take a while to do again.
  if (!usable_ || unsaved_.seconds() < options_.seconds / (last ? 12 : 1)) return;
  try {
    save(contents);
  } catch (const std::system_error& error) {
    usable_ = false;
    options_.warn(fmt::format("{}: cannot write: {}; the round goes on without saving its progress",
                              path_, error.code().message()));
  }
  unsaved_ = Clock();
}

void RoundFile::remove() const {
  std::error_code absent;
  if (!std::filesystem::exists(path_, absent)) return;
  Draft::discard_abandoned(path_);
  if (Descriptor(path_, O_RDONLY).read(0, mark.size()) == mark)
    std::filesystem::remove(path_, absent);
}

}  // namespace e2lab
