#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace e2lab {

/// An open file, for what streams cannot do: lock, sync, and read and write at an offset.
/// Failures throw `std::system_error`.
class Descriptor {
 public:
  Descriptor(const std::string& path, int flags);
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  [[nodiscard]] std::uint64_t size() const;
  /// Shorter than `count` only at the end of the file.
  [[nodiscard]] std::string read(std::uint64_t offset, std::size_t count) const;
  void write(std::uint64_t offset, std::string_view bytes) const;
  void truncate(std::uint64_t size) const;
  void sync() const;
  /// False if another process holds the lock, or `path` no longer names this file.
  [[nodiscard]] bool try_lock(const std::string& path) const;

 private:
  int number_;
};

}  // namespace e2lab
