#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>
#include <optional>

#include "batch/files/draft.hpp"
#include "batch/store/journal.hpp"
#include "src/util/error.hpp"
#include "src/util/file_claims.hpp"

namespace e2lab {

/// Makes this process the one writer of a file that commands add to: results, or the progress of an
/// exact search. The file is replaced at each update, so the lock is on the journal beside it.
class WriteLock {
 public:
  /// Refuses a file that is in use or cannot be written. Removes the drafts of killed writers.
  explicit WriteLock(const std::string& name) : path_(journal_path(name)) {
    std::error_code unreachable;
    if (std::filesystem::exists(name, unreachable)) {
      if (!std::filesystem::is_regular_file(name)) refuse("'{}': it is not a plain file", name);
      if (access(name.c_str(), W_OK) != 0) refuse("{}: it is read-only", name);
    }
    const char* step =
        std::filesystem::exists(path_, unreachable) ? "write its journal" : "write there";
    try {
      journal_.emplace(path_, O_RDWR | O_CREAT);
      step = "lock its journal";
      if (!journal_->try_lock(Descriptor::Lock::exclusive) || !journal_->is_at(path_))
        refuse("{}: another e2lab is writing it; wait for that one, or use another file", name);
    } catch (const std::system_error& error) {
      refuse("{}: cannot {}: {}", name, step, error.code().message());
    }
    Draft::discard_abandoned(follow_links(name));
  }
  /// Removes the journal if it is empty.
  ~WriteLock() {
    std::error_code unreachable;
    if (std::filesystem::file_size(path_, unreachable) == 0 && journal_->is_at(path_))
      std::filesystem::remove(path_, unreachable);
  }

  [[nodiscard]] const Descriptor& journal() const { return *journal_; }

 private:
  std::string path_;
  std::optional<Descriptor> journal_;
};

}  // namespace e2lab
