#pragma once

#include "batch/cli/search_command.hpp"
#include "batch/report/yield.hpp"
#include "batch/run/hunt.hpp"
#include "src/util/ticker.hpp"

namespace e2lab {

/// A hunt that prints each new best at once, now and then its yield and how far its rounds have
/// come, and a summary at the end.
class ShownHunt : public HuntSource {
 public:
  /// `puzzle` is as the user named it.
  ShownHunt(const Hunt& hunt, const Destination& destination, Stop& stop, const Machine& machine,
            const SearchCommand& command, std::string puzzle);

  void found(const Record& record) override;
  void begin(const Catalog& stored) override;
  void finished(const Job& job, const Record& record, std::optional<std::uint64_t> row) override;
  void conclude();

 private:
  /// Returns whether it is the best find so far.
  bool count(const Record& record);
  /// The call that gives the board of one of this hunt's rounds.
  [[nodiscard]] std::string repeat_command(const Record& record, std::uint64_t row) const;
  [[nodiscard]] std::string status() const;

  const Machine& machine_;
  const SearchCommand& command_;
  std::string puzzle_;
  Yield yield_;
  int best_ = -1;
  Stopwatch silent_;
  std::optional<Ticker> ticker_;
};

}  // namespace e2lab
