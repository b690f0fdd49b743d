#include "src/cas/ring_history.hpp"

#include <algorithm>

#include "kernels/planes.hpp"
#include "src/util/parallel.hpp"

namespace e2lab {

RingHistory::RingHistory(std::size_t width, std::size_t depths)
    : width_(width), children_(width * depths), broods_(depths) {}

void RingHistory::begin(std::size_t depths) {
  for (auto& broods : broods_) broods.clear();
  // Threads that fill one layer together would all wait for the system to clear the same page.
  constexpr std::size_t page = huge_page / sizeof(std::uint32_t);
  for_each_chunk(width_ * depths / page, [&](std::size_t chunk) { children_[chunk * page] = 0; });
}

void RingHistory::open_brood(std::size_t depth, std::size_t first_state, std::size_t first_parent) {
  broods_[depth].push_back({first_state, first_parent});
}

void RingHistory::store(std::size_t depth, std::size_t first_state,
                        std::span<const std::uint32_t> children) {
  std::ranges::copy(children, children_.data() + depth * width_ + first_state);
}

std::pair<std::size_t, int> RingHistory::origin(std::size_t depth, std::size_t state) const {
  const auto later = std::ranges::upper_bound(broods_[depth], state, {}, &Brood::first_state);
  const std::uint32_t child = children_[depth * width_ + state];
  return {std::prev(later)->first_parent + (child >> kernels::code_bits),
          child & kernels::code_mask};
}

}  // namespace e2lab
