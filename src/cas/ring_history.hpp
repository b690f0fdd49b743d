#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "kernels/ring_step.hpp"
#include "src/util/buffer.hpp"
#include "src/util/parallel.hpp"

namespace e2lab {

/// The parent and the placement of every state of a ring beam, in four bytes a state.
class RingHistory {
 public:
  RingHistory() = default;
  /// Up to `slack` words may be written past the end of a layer.
  RingHistory(std::size_t width, std::size_t depths, std::size_t slack)
      : width_(width), children_(width * depths + slack), chunks_(depths) {}

  /// Forgets everything, and readies the layers down to `depths`.
  void begin(std::size_t depths) {
    for (auto& chunks : chunks_) chunks.clear();
    // Threads that fill one layer together would all wait for the system to clear the same page.
    constexpr std::size_t page = huge_page / sizeof(std::uint32_t);
    for_each_chunk(width_ * depths / page, [&](std::size_t chunk) { children_[chunk * page] = 0; });
  }
  /// States from `first_state` on count their parents from `first_parent`. Call in order.
  void begin_chunk(std::size_t depth, std::size_t first_state, std::size_t first_parent) {
    chunks_[depth].push_back({first_state, first_parent});
  }
  /// The children that made the states of a depth, as `ring_expand` lists them.
  [[nodiscard]] std::uint32_t* layer(std::size_t depth) const { return &children_[depth * width_]; }
  /// The parent and the lane of a state.
  [[nodiscard]] std::pair<std::size_t, int> origin(std::size_t depth, std::size_t state) const {
    const auto later = std::ranges::upper_bound(chunks_[depth], state, {}, &Chunk::first_state);
    const std::uint32_t child = children_[depth * width_ + state];
    return {std::prev(later)->first_parent + (child >> kernels::ring_parent_shift),
            kernels::ring_lane(child)};
  }

 private:
  struct Chunk {
    std::size_t first_state;
    std::size_t first_parent;
  };

  std::size_t width_ = 0;
  Buffer<std::uint32_t> children_;  // by depth, then state
  std::vector<std::vector<Chunk>> chunks_;
};

}  // namespace e2lab
