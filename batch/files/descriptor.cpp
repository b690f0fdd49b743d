#include "batch/files/descriptor.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <tuple>

namespace e2lab {

template <class Result>
Result Descriptor::succeeded(Result result) const {
  if (result < 0) throw std::system_error(errno, std::generic_category(), path_);
  return result;
}

struct stat Descriptor::status() const {
  struct stat status {};
  succeeded(fstat(number_, &status));
  return status;
}

Descriptor::Descriptor(std::string path, int flags)
    : path_(std::move(path)), number_(succeeded(open(path_.c_str(), flags | O_CLOEXEC, 0666))) {}

Descriptor::~Descriptor() { close(number_); }

std::uint64_t Descriptor::size() const { return status().st_size; }

std::string Descriptor::read(std::uint64_t offset, std::size_t count) const {
  std::string bytes(count, '\0');
  std::size_t got = 0;
  while (got < count) {
    const ssize_t more =
        succeeded(pread(number_, &bytes[got], count - got, static_cast<off_t>(offset + got)));
    if (more == 0) break;
    got += more;
  }
  bytes.resize(got);
  return bytes;
}

void Descriptor::write(std::uint64_t offset, std::string_view bytes) const {
  for (std::size_t done = 0; done < bytes.size();) {
    done += succeeded(
        pwrite(number_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done)));
  }
}

void Descriptor::append_from(const Descriptor& source, std::uint64_t offset,
                             std::size_t count) const {
  const auto end = static_cast<off_t>(offset + count);
  for (auto at = static_cast<off_t>(offset); at < end;) {
    if (succeeded(sendfile(number_, source.number_, &at, end - at)) == 0) return;
  }
}

void Descriptor::truncate(std::uint64_t size) const {
  succeeded(ftruncate(number_, static_cast<off_t>(size)));
}

void Descriptor::sync() const {
  if (fsync(number_) < 0 && errno != EINVAL && errno != ENOTSUP && errno != ENOSYS) succeeded(-1);
}

void Descriptor::resemble(const std::string& path) const {
  struct stat model {};
  if (stat(path.c_str(), &model) < 0) return;
  // Only root may give a file away, and some file systems have neither owners nor permissions.
  if (fchown(number_, model.st_uid, model.st_gid) < 0)
    std::ignore = fchown(number_, -1, model.st_gid);
  fchmod(number_, model.st_mode & 0777U);
}

std::pair<std::int64_t, std::int64_t> Descriptor::last_write() const {
  const timespec time = status().st_mtim;
  return {time.tv_sec, time.tv_nsec};
}

bool Descriptor::is_at(const std::string& path) const {
  struct stat named {};
  return stat(path.c_str(), &named) == 0 && named.st_ino == status().st_ino;
}

bool Descriptor::try_lock(Lock lock) const {
  const int result = flock(number_, (lock == Lock::shared ? LOCK_SH : LOCK_EX) | LOCK_NB);
  if (result < 0 && errno == EWOULDBLOCK) return false;
  return succeeded(result) == 0;
}

}  // namespace e2lab
