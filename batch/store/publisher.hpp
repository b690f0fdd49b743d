#pragma once

#include <functional>
#include <string>

#include "batch/store/journal.hpp"

namespace e2lab {

/// Brings a `.h5` up to date with its journal. It adds to a copy and renames that into place, so
/// the file is whole at every moment.
class Publisher {
 public:
  /// Asked every few milliseconds whether to give up.
  using Impatience = std::function<bool()>;

  Publisher(std::string path, const Descriptor& journal)
      : path_(std::move(path)), journal_(journal) {}

  /// Puts a file with no runs in place.
  void create() const;
  /// Publishes the journal up to byte `end`. False if it gave up, leaving the file as it was.
  bool publish(std::uint64_t end, const Impatience& give_up);
  /// Removes the copy that a killed writer left.
  void discard_draft() const;

 private:
  [[nodiscard]] std::string draft_path() const { return path_ + ".tmp"; }
  [[nodiscard]] bool copy_to_draft(const Impatience& give_up) const;
  [[nodiscard]] bool extend_draft(JournalCursor& cursor, const Impatience& give_up) const;
  /// Lets `write` make the draft, then renames it into place if that returned true.
  bool replace_file(const std::function<bool()>& write) const;

  std::string path_;
  const Descriptor& journal_;
  JournalPosition published_;
};

}  // namespace e2lab
