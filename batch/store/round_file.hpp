#pragma once

#include <string>

#include "src/search/checkpoint.hpp"
#include "src/search/clock.hpp"

namespace e2lab {

/// The saved progress of one round of a hunt, beside the results file. It is a copy of the search's
/// memory, which only the same release reads; losing it costs time and nothing else.
class RoundFile : public Checkpoint {
 public:
  struct Options {
    /// Names all that decides the round's board. A file with another is ignored.
    std::string identity;
    /// The least time between two saves.
    double seconds = 60;
    /// The work that this process has put into the round.
    std::function<double()> core_seconds;
    std::function<void(const std::string&)> warn;
  };

  /// `results` has its links followed already.
  RoundFile(const std::string& results, std::int64_t seed, Options options);

  void restore(const Contents& contents) override;
  void offer(const Contents& contents, bool last) override;
  /// For a round that is stored.
  void remove() const;

  /// The work that earlier processes put into the round.
  [[nodiscard]] double earlier_core_seconds() const { return earlier_core_seconds_; }

 private:
  void save(const Contents& contents) const;

  std::string path_;
  Options options_;
  Clock unsaved_;
  double earlier_core_seconds_ = 0;
  bool usable_ = true;
};

}  // namespace e2lab
