#pragma once

#include <cstdint>
#include <string>

#include "src/search/checkpoint.hpp"
#include "src/util/stop.hpp"

namespace e2lab {

/// The saved progress of one round of a hunt, beside the results file, whose lock covers it. It is
/// a copy of the search's memory; losing it costs time and nothing else.
class RoundFile : public Checkpoint {
 public:
  struct Options {
    /// Names all that decides the round's board. The file of another search is never touched.
    std::string search;
    /// The least time between two saves.
    double seconds = 60;
    std::function<void(const std::string&)> warn;
  };

  /// `results` has its links followed already.
  RoundFile(std::string results, std::int64_t seed, Options options);

  void restore(const Contents& contents) override;
  void offer(const Contents& contents, bool last) override;
  /// For a round that is stored.
  void remove() const;

 private:
  enum class Holds : std::uint8_t { nothing, this_search, other };

  [[nodiscard]] Holds holds(const std::string& path) const;
  void save(const Contents& contents) const;

  std::string results_;
  std::string path_;
  Options options_;
  Stopwatch unsaved_;
  bool usable_ = true;
};

}  // namespace e2lab
