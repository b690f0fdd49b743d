#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace e2lab {

/// An open file, for what streams cannot do: lock, sync, and read and write at an offset.
/// Failures throw `std::system_error`, with the name of the file.
class Descriptor {
 public:
  Descriptor(std::string path, int flags);
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  [[nodiscard]] std::uint64_t size() const;
  /// Shorter than `count` only at the end of the file.
  [[nodiscard]] std::string read(std::uint64_t offset, std::size_t count) const;
  void write(std::uint64_t offset, std::string_view bytes) const;
  /// Appends up to `count` bytes from that offset of `source`, without bringing them here.
  void append_from(const Descriptor& source, std::uint64_t offset, std::size_t count) const;
  void truncate(std::uint64_t size) const;
  /// A file system that cannot sync this kind of file is no failure.
  void sync() const;
  /// Takes the owner, group and permissions of that file, if it exists, as far as is allowed.
  void resemble(const std::string& path) const;
  /// Changes whenever the file is written.
  [[nodiscard]] std::pair<std::int64_t, std::int64_t> last_write() const;
  /// Whether `path` still names this file.
  [[nodiscard]] bool is_at(const std::string& path) const;

  enum class Lock : std::uint8_t { shared, exclusive };
  /// False if another lock is in the way. It lasts until the file is closed.
  [[nodiscard]] bool try_lock(Lock lock) const;

 private:
  template <class Result>
  Result succeeded(Result result) const;
  [[nodiscard]] struct stat status() const;

  std::string path_;
  int number_;
};

}  // namespace e2lab
