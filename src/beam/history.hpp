#pragma once

#include <vector>

#include "src/puzzle/puzzle.hpp"
#include "src/search/checkpoint.hpp"
#include "src/util/buffer.hpp"

namespace e2lab {

/// How the states of a layer came from those of an earlier one.
struct Origins {
  Origins(int step_count, std::size_t room)
      : steps(step_count), parents(room), codes(room * step_count) {}

  int steps;
  std::size_t size = 0;
  Buffer<std::uint32_t> parents;
  Buffer<Code> codes;  ///< `steps` for each state
};

/// The placements behind a beam's states.
class BeamHistory {
 public:
  void add(Origins origins);
  /// Drops the paths that have no descendant in the last layer, once enough have gathered to be
  /// worth the time. It leaves that layer's order alone.
  void prune();

  /// The placements that led to a state of the last layer.
  [[nodiscard]] std::vector<Code> path(std::size_t state) const;
  /// How many placements it holds.
  [[nodiscard]] std::size_t placements() const;

  void transfer(const Transfer& move);

 private:
  std::vector<Origins> origins_;
  int steps_unpruned_ = 0;
  std::size_t placements_unpruned_ = 0;
};

}  // namespace e2lab
