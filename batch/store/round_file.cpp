#include "batch/store/round_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <sstream>
#include <utility>

#include "batch/files/draft.hpp"
#include "src/engine/solve.hpp"
#include "src/util/file_claims.hpp"
#include "src/util/random.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

// A file is this mark, a line that names the search, the search's bytes, and a CRC-32 of all that.
// The line ends in "|" and the round's progress: its seed, its filled cells and all its cells.
constexpr std::string_view mark = "e2lab round\n";
/// Rises whenever the layout of those bytes changes.
constexpr int layout_version = 5;
constexpr std::size_t piece_bytes = std::size_t{1} << 20U;

std::uint32_t with_bytes(std::uint32_t checksum, std::string_view bytes) {
  return bytes.empty()
             ? checksum
             : crc32_z(checksum, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

/// The line after the mark; empty for a file that is not a saved round.
std::string heading_of(const Descriptor& file) {
  const std::string start = file.read(0, 4096);
  if (!start.starts_with(mark)) return "";
  return start.substr(mark.size(), start.find('\n', mark.size()) - mark.size());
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

std::string search_of(const Record& round, const Puzzle& puzzle, const std::string& recipe) {
  return fmt::format("{} {} {:x} {} {}{}", layout_version, round.revision, puzzle.fingerprint(),
                     round.seed, recipe,
                     round.given.empty() ? "" : " from " + board_id(puzzle, round.given));
}

std::string describe(const std::vector<RoundProgress>& rounds) {
  std::vector<std::string> parts;
  parts.reserve(rounds.size());
  for (const RoundProgress& round : rounds) {
    parts.push_back(fmt::format(
        "seed {} at {} of {} cells ({})", round.seed, round.filled, round.cells,
        round.filled < round.cells ? fmt::format("{}%", 100 * round.filled / round.cells)
                                   : "polishing"));
  }
  return listed(parts, 4);
}

std::vector<RoundProgress> saved_rounds(const std::string& results) {
  const std::filesystem::path stem = std::filesystem::absolute(follow_links(results) + ".round-");
  const std::string this_beam = fmt::format("{} {} ", layout_version, beam_recipe().revision());
  std::vector<RoundProgress> rounds;
  std::error_code unlisted;
  for (const auto& entry : std::filesystem::directory_iterator(stem.parent_path(), unlisted)) {
    if (!entry.path().native().starts_with(stem.native()) || !entry.is_regular_file(unlisted))
      continue;
    try {
      const std::string heading = heading_of(Descriptor(entry.path(), O_RDONLY));
      if (!heading.starts_with(this_beam)) continue;
      std::istringstream figures(heading.substr(std::min(heading.find('|'), heading.size())));
      RoundProgress round{.search = heading.substr(0, heading.find('|')), .path = entry.path()};
      if (figures.ignore() >> round.seed >> round.filled >> round.cells && round.filled >= 0 &&
          round.filled <= round.cells && round.cells > 0 && round.cells <= max_side * max_side)
        rounds.push_back(round);
    } catch (const std::system_error&) {
      continue;  // the round has just ended
    }
  }
  std::ranges::sort(rounds, {}, &RoundProgress::seed);
  return rounds;
}

RoundFile::RoundFile(std::string results, std::int64_t seed, Options options)
    : results_(std::move(results)),
      path_(fmt::format("{}.round-{}", results_, seed)),
      options_(std::move(options)),
      seed_(seed) {
  const std::string second = fmt::format("{}-{:016x}", path_, hash_of(options_.search));
  if (holds(second) == Holds::this_search) {
    path_ = second;
  } else if (holds(path_) == Holds::other) {
    options_.warn(fmt::format(
        "{} is not of this search: it has other settings, or an earlier revision of the beam saved "
        "it. It stays; this round starts again, and saves to {}",
        path_, second));
    path_ = second;
    usable_ = holds(second) == Holds::nothing;
    if (!usable_) options_.warn(second + " is taken too, so this round cannot save its progress");
  }
}

RoundFile::Holds RoundFile::holds(const std::string& path) const {
  if (std::error_code absent; !std::filesystem::exists(path, absent)) return Holds::nothing;
  if (!std::filesystem::is_regular_file(path)) return Holds::other;
  const Descriptor file(path, O_RDONLY);
  if (file.size() == 0) return Holds::nothing;
  const std::string heading = heading_of(file);
  return heading.starts_with(options_.search + '|') ? Holds::this_search : Holds::other;
}

void RoundFile::restore(const Contents& contents) {
  unsaved_ = {};
  if (holds(path_) != Holds::this_search) return;
  const Descriptor file(path_, O_RDONLY);
  if (!is_whole(file))
    return options_.warn(fmt::format("{} is damaged; the round begins again", path_));

  std::uint64_t at = mark.size() + heading_of(file).size() + 1;
  const Transfer read = [&](void* data, std::size_t bytes) {
    for (std::size_t done = 0; done < bytes; done += piece_bytes) {
      const std::string piece = file.read(at + done, std::min(piece_bytes, bytes - done));
      std::memcpy(static_cast<char*>(data) + done, piece.data(), piece.size());
    }
    at += bytes;
  };

  contents(read);
}

void RoundFile::save(const Contents& contents) const {
  Draft draft(path_, results_);
  std::uint64_t at = 0;
  std::uint32_t checksum = 0;
  const auto write = [&](const void* data, std::size_t bytes) {
    const std::string_view part(static_cast<const char*>(data), bytes);
    draft.file().write(std::exchange(at, at + bytes), part);
    checksum = with_bytes(checksum, part);
  };
  const std::string heading =
      fmt::format("{}{}|{} {} {}\n", mark, options_.search, seed_, filled_.load(), cells_.load());
  write(heading.data(), heading.size());

  contents(write);
  const std::uint32_t whole = checksum;
  write(&whole, sizeof whole);
  draft.commit();
}

void RoundFile::offer(const Contents& contents, bool last) {
  // The first offer is of what the round began with, which is not worth saving.
  if (!saved_) saved_ = done_;
  if (!usable_ || done_ == saved_ || (!last && unsaved_.seconds() < options_.seconds)) return;
  saved_ = done_;
  try {
    save(contents);
  } catch (const std::system_error& error) {
    usable_ = false;
    options_.warn(fmt::format("{}: cannot write: {}; the round goes on without saving its progress",
                              path_, error.code().message()));
  }
  unsaved_ = {};
}

void RoundFile::remove() const {
  if (std::error_code absent; holds(path_) != Holds::other) std::filesystem::remove(path_, absent);
}

}  // namespace e2lab
