#pragma once

#include <functional>
#include <stdexcept>
#include <string>

#include "batch/files/descriptor.hpp"
#include "src/util/stop.hpp"

// A results file that another program, such as h5py, has open for writing.

namespace e2lab {

class HeldElsewhere : public std::runtime_error {
 public:
  /// `locked` if the program is known to be alive: HDF5 locks a file for as long as it writes it.
  explicit HeldElsewhere(bool locked);
};

/// Keeps other programs from opening `file` for writing, until it is closed. Throws
/// `HeldElsewhere` if one has.
void keep_writers_out(const Descriptor& file);

/// How the store talks to the user.
struct StoreOptions {
  std::function<void(const std::string&)> warn = [](const std::string&) {};
  /// Once it comes, nothing waits.
  const Stop* stop = &never_stop;
};

/// Tries `work` again while it finds the file at `path` held, for up to that many seconds. Then
/// it lets `HeldElsewhere` pass.
void when_released(const std::string& path, double seconds, const StoreOptions& options,
                   const std::function<void()>& work);

}  // namespace e2lab
