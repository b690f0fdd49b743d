#pragma once

#include "src/search/context.hpp"

namespace e2lab {

/// The exact search for the best fill of every cell that the given board, or the pins, leave
/// empty. If it cannot end, the board is that of its narrow beam.
class ExactStart {
 public:
  static const OperatorInfo& info();
  /// The choice that looks for a board with at most that many breaks, for the run's seconds.
  static Choice timed(int most_breaks) { return {&info(), {0, static_cast<double>(most_breaks)}}; }
  explicit ExactStart(const Choice& choice)
      : most_breaks_(choice.whole("breaks")),
        most_nodes_(static_cast<std::uint64_t>(choice.real("nodes"))) {}
  [[nodiscard]] Opening open(Context& context) const;

 private:
  int most_breaks_;
  std::uint64_t most_nodes_;
};

}  // namespace e2lab
