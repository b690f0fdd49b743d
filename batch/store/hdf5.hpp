#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

// The little of HDF5 that a results file needs. One thread at a time may use it. A failure of the
// system throws `std::system_error`, and any other `Error`.

namespace e2lab::hdf5 {

class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The file is marked as open for writing. It stays so if the program that opened it dies.
class OpenElsewhere : public Error {
 public:
  using Error::Error;
};

/// Owns an HDF5 identifier. Throws if it is given the result of a call that failed.
class Handle {
 public:
  explicit Handle(std::int64_t id);
  Handle(Handle&& other) noexcept : id_(other.release()) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  Handle& operator=(Handle&&) = delete;
  ~Handle();

  std::int64_t operator*() const { return id_; }
  std::int64_t release() { return std::exchange(id_, -1); }

 private:
  std::int64_t id_;
};

struct Type {
  enum Kind : std::uint8_t { whole, natural, real, text };
  Kind kind;
  std::size_t bytes;

  template <class Number>
  static Type of() {
    if (std::is_floating_point_v<Number>) return {real, sizeof(Number)};
    return {std::is_signed_v<Number> ? whole : natural, sizeof(Number)};
  }
};

/// One-dimensional, growing, and checksummed.
class Dataset {
 public:
  explicit Dataset(Handle handle);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t item_bytes() const { return item_bytes_; }
  void append(Type type, const void* items, std::size_t count);
  void read(Type type, void* items, std::size_t first, std::size_t count) const;

 private:
  friend class File;

  Handle handle_;
  std::size_t size_ = 0;
  std::size_t item_bytes_ = 0;
};

class File {
 public:
  enum class Mode : std::uint8_t { create, append, read };
  File(const std::string& path, Mode mode);

  [[nodiscard]] bool has_attribute(const char* name) const;
  [[nodiscard]] std::int64_t attribute(const char* name) const;
  void set_attribute(const char* name, std::int64_t value);

  /// Makes the groups on the way as well. It takes the place and the attributes of one that exists,
  /// which can still be read for as long as it is open.
  void create(const std::string& path, Type type);
  [[nodiscard]] Dataset open(const std::string& path) const;
  [[nodiscard]] std::vector<std::string> names_in(const std::string& group) const;

  /// A destructor cannot report a failed write. So flush while the datasets are open, then close.
  void flush();
  void close();

 private:
  Handle handle_;
};

}  // namespace e2lab::hdf5
