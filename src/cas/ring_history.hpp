#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "src/util/buffer.hpp"

namespace e2lab {

/// The parent and the placement of every state of a ring beam, in four bytes a state.
class RingHistory {
 public:
  RingHistory() = default;
  RingHistory(std::size_t width, std::size_t depths);

  /// Forgets everything, and readies the layers down to `depths`.
  void begin(std::size_t depths);
  /// States from `first_state` on count their parents from `first_parent`. Call in order.
  void open_brood(std::size_t depth, std::size_t first_state, std::size_t first_parent);
  /// Keeps children as `ring_expand` lists them.
  void store(std::size_t depth, std::size_t first_state, std::span<const std::uint32_t> children);
  /// The parent and the lane of a state.
  [[nodiscard]] std::pair<std::size_t, int> origin(std::size_t depth, std::size_t state) const;

 private:
  struct Brood {
    std::size_t first_state;
    std::size_t first_parent;
  };

  std::size_t width_ = 0;
  Buffer<std::uint32_t> children_;  // by depth, then state
  std::vector<std::vector<Brood>> broods_;
};

}  // namespace e2lab
