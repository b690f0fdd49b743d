#pragma once

#include "src/beam/options.hpp"
#include "src/beam/schedule.hpp"

namespace e2lab {

/// The one place that knows what a guided beam takes in memory, and so how wide one may be.
class BeamPlanner {
 public:
  explicit BeamPlanner(std::size_t record_bytes) : record_bytes_(record_bytes) {}
  /// For the beam that fills the empty cells of `start`.
  BeamPlanner(const Puzzle& puzzle, const Board& start, const BeamOptions& options);
  /// For the usual beam on this puzzle. Others take about as much.
  explicit BeamPlanner(const Puzzle& puzzle);

  [[nodiscard]] std::size_t bytes(BeamSize size) const;

  /// The widest beam that is stored whole in that many bytes.
  [[nodiscard]] std::size_t widest_whole(std::size_t memory) const;
  /// The widest that stores only a part of its width.
  [[nodiscard]] BeamSize widest_in_part(std::size_t memory) const;

  /// Sets `kept` for a width beyond `memory`, unless it is set already or no part would do.
  [[nodiscard]] BeamOptions within(std::size_t memory, BeamOptions options) const;
  /// The nearest to `wanted` that fits, for a beam that may have any width.
  [[nodiscard]] BeamSize nearest(std::size_t memory, BeamSize wanted) const;

 private:
  [[nodiscard]] std::size_t state_bytes() const;
  [[nodiscard]] std::size_t pilot_bytes_a_widening() const;

  std::size_t record_bytes_;
};

/// The size of a beam of that width, if it stores no more than `options` say.
inline BeamSize size_at(std::size_t width, const BeamOptions& options) {
  return {width, options.kept == 0 ? width : std::min<std::size_t>(width, options.kept)};
}

}  // namespace e2lab
