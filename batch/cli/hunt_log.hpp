#pragma once

#include "batch/report/yield.hpp"
#include "batch/run/hunt.hpp"

namespace e2lab {

/// What a hunt prints: each new best at once, now and then its yield, and a summary at the end.
class HuntLog {
 public:
  struct Options {
    std::string puzzle;  ///< as the user named it
    std::string output;
    bool json = false;
    std::vector<std::string> reading;  ///< the flags with which the puzzle was read
    bool quiet = false;
  };

  HuntLog(const Hunt& hunt, Options options, const Machine& machine)
      : hunt_(hunt), options_(std::move(options)), machine_(machine) {}

  HuntListener listener();
  void conclude() const;

 private:
  /// Returns whether it is the best so far.
  bool count(const Record& record);
  void stored(const Record& record);
  /// The call of `solve` that gives the board of one of this hunt's rounds.
  [[nodiscard]] std::string repeat_command(const Record& record) const;
  [[nodiscard]] std::string status() const;

  const Hunt& hunt_;
  Options options_;
  const Machine& machine_;
  Yield yield_;
  Record best_;
  Clock silent_;
};

}  // namespace e2lab
