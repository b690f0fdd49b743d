#include "src/util/module.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <system_error>

namespace e2lab {

void* load_module(std::string_view bytes, std::string_view what) {
  // The file stays open, as the loader would take another module of the same number for this one.
  const int file = memfd_create("e2lab-module", MFD_CLOEXEC);
  if (file < 0 || write(file, bytes.data(), bytes.size()) != std::ssize(bytes))
    throw std::system_error(errno, std::generic_category(), fmt::format("cannot load {}", what));
  void* module = dlopen(fmt::format("/proc/self/fd/{}", file).c_str(), RTLD_NOW);
  if (module == nullptr)
    throw std::runtime_error(fmt::format("cannot load {}: {}", what, dlerror()));
  return module;
}

}  // namespace e2lab
