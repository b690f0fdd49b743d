#include "batch/store/held_file.hpp"

#include <fmt/format.h>

#include <system_error>
#include <thread>
#include <utility>

namespace e2lab {

HeldElsewhere::HeldElsewhere(bool locked)
    : std::runtime_error(locked ? "another program has it open for writing; close it there"
                                : "another program has it open for writing, or ended without "
                                  "closing it; close it there, or else mend it with `h5clear -s`") {
}

void keep_writers_out(const Descriptor& file) {
  try {
    if (!file.try_lock(Descriptor::Lock::shared)) throw HeldElsewhere(true);
  } catch (const std::system_error&) {
    return;  // on a file system without locks, HDF5's own mark in the file still tells
  }
}

void when_released(const std::string& path, double seconds, const StoreOptions& options,
                   const std::function<void()>& work) {
  bool told = false;
  for (const Stop waited(options.stop, seconds);;
       std::this_thread::sleep_for(std::chrono::milliseconds(100))) {
    try {
      return work();
    } catch (const HeldElsewhere&) {
      if (waited.requested()) throw;
      if (std::exchange(told, true)) continue;
      options.warn(fmt::format("{}: another program has it open for writing; waiting up to {} s",
                               path, seconds));
    }
  }
}

}  // namespace e2lab
