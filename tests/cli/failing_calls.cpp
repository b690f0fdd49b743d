// Preloaded into e2lab, it makes system calls fail. FAIL_CALL names the call, FAIL_ERRNO the error,
// and FAIL_AT which of those calls fails, counted from 1; 0 is every one.
#include <dlfcn.h>
#include <sys/stat.h>
#include <sys/types.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

bool fails(const char* call) {
  static std::atomic<int> count = 0;
  const char* wanted = std::getenv("FAIL_CALL");
  if (wanted == nullptr || std::strcmp(wanted, call) != 0) return false;
  const int at = std::atoi(std::getenv("FAIL_AT"));
  if (++count != at && at != 0) return false;
  std::fputs("a call was made to fail\n", stderr);
  errno = std::atoi(std::getenv("FAIL_ERRNO"));
  return true;
}

template <class Result, class... Arguments>
Result unless_it_fails(const char* call, const char* symbol, Arguments... arguments) {
  if (fails(call)) return -1;
  return reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_NEXT, symbol))(arguments...);
}

}  // namespace

extern "C" {

ssize_t pwrite(int file, const void* bytes, size_t count, off_t offset) {
  return unless_it_fails<ssize_t>("write", "pwrite", file, bytes, count, offset);
}
ssize_t pwrite64(int file, const void* bytes, size_t count, off_t offset) {
  return unless_it_fails<ssize_t>("write", "pwrite64", file, bytes, count, offset);
}
ssize_t pread(int file, void* bytes, size_t count, off_t offset) {
  return unless_it_fails<ssize_t>("read", "pread", file, bytes, count, offset);
}
int fsync(int file) { return unless_it_fails<int>("sync", "fsync", file); }
int rename(const char* from, const char* to) noexcept {
  return unless_it_fails<int>("rename", "rename", from, to);
}
int ftruncate(int file, off_t size) {
  return unless_it_fails<int>("truncate", "ftruncate", file, size);
}
int ftruncate64(int file, off_t size) {
  return unless_it_fails<int>("truncate", "ftruncate64", file, size);
}
int fchmod(int file, mode_t mode) noexcept {
  return unless_it_fails<int>("chmod", "fchmod", file, mode);
}
}
