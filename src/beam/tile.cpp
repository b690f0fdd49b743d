#include "src/beam/tile.hpp"

#include <algorithm>
#include <numeric>

#include "src/util/parallel.hpp"

namespace e2lab {

void Tile::carry(std::span<const PlannedStep> plan, const Layer& layer, std::size_t first,
                 std::size_t count) {
  // A rich tile now and then must not leave every tile large.
  if (reached_.room() > 4 * Children::most_parents) {
    reached_ = Layer(reached_.record_bytes());
    parents_ = std::vector<std::uint32_t>();
    codes_ = std::vector<Code>();
    keys_ = std::vector<std::int32_t>();
  }
  plan_ = plan;
  first_ = first;
  children_.resize(plan.size());
  begun_.assign(plan.size(), 0);
  made_.assign(plan.size(), 0);
  reached_.resize(0);
  keys_.clear();
  descend(0, layer.from(first), count, std::nullopt);
}

void Tile::descend(std::size_t depth, const kernels::BeamLayer& states, std::size_t count,
                   std::optional<Layer> owner) {
  const auto& [step, cut, width] = plan_[depth];
  Children& children = children_[depth];
  children.trim();
  children.find(kernels_, step, cut, states, count);
  children.resize(std::min(children.size(), width - made_[depth]));
  const std::size_t found = children.size();
  made_[depth] += found;
  const auto release = [&] {
    if (owner) spare_layers_.push_back(*std::exchange(owner, std::nullopt));
  };

  if (depth + 1 == plan_.size()) {
    const std::size_t at = reached_.size();
    reached_.resize(at + found);
    if (found > 0) children.grow(kernels_, step, states, 0, found, reached_.from(at));
    keys_.insert(keys_.end(), children.keys().begin(), children.keys().end());
    trace_back();
  } else {
    const std::size_t parts = chunks_of(found, Children::most_parents);
    for (std::size_t part = 0; part < parts; ++part) {
      const std::size_t first = begun_[depth] = found * part / parts;
      const std::size_t size = found * (part + 1) / parts - first;
      if (spare_layers_.empty())
        spare_layers_.emplace_back(reached_.record_bytes()).clear(Children::most_parents);
      Layer next = std::move(spare_layers_.back());
      spare_layers_.pop_back();
      const kernels::BeamLayer grown = next.from(0);
      children.grow(kernels_, step, states, first, size, grown);
      // So a tile that never splits uses the same two layers in turn.
      if (part + 1 == parts) release();
      descend(depth + 1, grown, size, std::move(next));
    }
  }
  release();
}

// Follows the newest states back through the children of each depth.
void Tile::trace_back() {
  const std::size_t steps = plan_.size();
  const std::size_t count = children_.back().size();
  const std::size_t at = reached_.size() - count;
  if (parents_.size() < reached_.size()) parents_.resize(reached_.size());
  if (codes_.size() < reached_.size() * steps) codes_.resize(reached_.size() * steps);
  std::uint32_t* places = parents_.data() + at;
  std::iota(places, places + count, 0);
  for (std::size_t depth = steps; depth-- > 0 && count > 0;) {
    const std::uint32_t* moves = children_[depth].moves().data() + begun_[depth];
    Code* codes = codes_.data() + at * steps + depth;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint32_t move = moves[places[i]];
      codes[i * steps] = Children::code_of(move);
      places[i] = Children::parent_of(move);
    }
  }
}

void Tile::copy_origins(Stretch& stretch, std::size_t at) const {
  const std::size_t count = reached_.size();
  std::transform(parents_.data(), parents_.data() + count, &stretch.parents[at],
                 [first = static_cast<std::uint32_t>(first_)](std::uint32_t parent) {
                   return first + parent;
                 });
  std::copy_n(codes_.data(), count * stretch.steps, &stretch.codes[at * stretch.steps]);
}

}  // namespace e2lab
