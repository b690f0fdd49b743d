#include "src/beam/history.hpp"

#include <algorithm>
#include <utility>

#include "src/util/parallel.hpp"

namespace e2lab {
namespace {

/// Drops the parents that no child points at. Returns whether there were any.
bool drop_childless(std::vector<BeamHistory::Stretch>& parents,
                    std::vector<BeamHistory::Stretch>& children) {
  std::uint32_t kept = 0;
  std::uint32_t previous = ~0U;
  for (auto& child : children) {
    if (child.parent != previous) parents[kept++] = parents[child.parent];
    previous = std::exchange(child.parent, kept - 1);
  }
  const bool dropped = kept < parents.size();
  parents.resize(kept);
  return dropped;
}

}  // namespace

void BeamHistory::checkpoint(std::uint8_t* states, std::size_t count, std::size_t state_bytes) {
  constexpr std::size_t states_a_chunk = 4096;
  auto& layer = layers_.emplace_back(count);
  for_each_chunk(chunks_of(count, states_a_chunk), [&](std::size_t chunk) {
    for (std::size_t i = chunk * states_a_chunk; i < std::min(count, (chunk + 1) * states_a_chunk);
         ++i) {
      auto& state = *reinterpret_cast<kernels::BeamState*>(states + i * state_bytes);
      layer[i].parent = std::exchange(state.ancestor, static_cast<std::uint32_t>(i));
      std::ranges::copy(state.trail, layer[i].codes.begin());
    }
  });
  for (std::size_t i = layers_.size() - 1; i > 0 && drop_childless(layers_[i - 1], layers_[i]);
       --i) {
    if (layers_[i - 1].size() < layers_[i - 1].capacity() / 2) layers_[i - 1].shrink_to_fit();
  }
}

std::vector<Code> BeamHistory::path(const kernels::BeamState& state, int depth) const {
  std::vector<Code> codes((layers_.size() + 1) * kernels::trail_length);
  auto stretch = codes.end() - kernels::trail_length;
  std::ranges::copy(state.trail, stretch);
  std::uint32_t index = state.ancestor;
  for (std::size_t layer = layers_.size(); layer > 0; --layer) {
    stretch -= kernels::trail_length;
    std::ranges::copy(layers_[layer - 1][index].codes, stretch);
    index = layers_[layer - 1][index].parent;
  }
  codes.resize(depth);
  return codes;
}

std::size_t BeamHistory::stretches() const {
  std::size_t total = 0;
  for (const auto& layer : layers_) total += layer.size();
  return total;
}

}  // namespace e2lab
