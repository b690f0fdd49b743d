#pragma once

#include <string>

#include "batch/files/descriptor.hpp"

namespace e2lab {

/// The one way in which e2lab writes an output. A draft is made beside its target, under a name
/// that nobody else has, and takes the target's place in one step. So the target is at every
/// moment the old file or the whole new one. Failures throw `std::system_error`.
class Draft {
 public:
  /// `target` has its links followed already. It is `owner`'s draft, if that is another file.
  explicit Draft(std::string target, const std::string& owner = "");
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  /// Removes a draft that was not committed.
  ~Draft();

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const Descriptor& file() const { return file_; }
  void commit();

  /// Removes the drafts of `target` that killed processes left. No other may be writing it.
  static void discard_abandoned(const std::string& target);

 private:
  std::string target_;
  std::string path_;
  Descriptor file_;
  bool committed_ = false;
};

}  // namespace e2lab
