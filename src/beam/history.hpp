#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "kernels/planes.hpp"
#include "src/puzzle/puzzle.hpp"

namespace e2lab {

/// The placements behind a beam's states. A state carries its last few; every `trail_length` steps
/// they move here, and paths that have no descendant left are dropped.
class BeamHistory {
 public:
  struct Stretch {
    Stretch() {}  // a layer is not zeroed before its use
    std::uint32_t parent;
    std::array<Code, kernels::trail_length> codes;
  };

  /// The states must be in the order of their ancestors.
  void checkpoint(std::uint8_t* states, std::size_t count, std::size_t state_bytes);
  /// The `depth` placements that led to `state`.
  [[nodiscard]] std::vector<Code> path(const kernels::BeamState& state, int depth) const;
  [[nodiscard]] std::size_t stretches() const;

 private:
  std::vector<std::vector<Stretch>> layers_;
};

}  // namespace e2lab
