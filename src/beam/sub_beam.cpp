#include "src/beam/sub_beam.hpp"

#include <algorithm>
#include <numeric>

#include "src/util/parallel.hpp"

namespace e2lab {

void SubBeamOutput::store_in(const Layer& next, Origins& origins, std::int32_t* next_keys,
                             std::size_t at) {
  const std::size_t count = size();
  if (count == 0) return;
  if (home) {
    home->at += count;
  } else {
    next.copy(at, states.from(0), count);
  }
  std::ranges::copy(keys, next_keys + at);
  std::copy_n(parents.data(), count, &origins.parents[at]);
  std::copy_n(codes.data(), count * origins.steps, &origins.codes[at * origins.steps]);
  states.resize(0);
  keys.clear();
}

bool SubBeam::run(std::span<const PlannedStep> plan, const Layer& layer, std::size_t first,
                  std::size_t count, SubBeamOutput& output, const std::function<bool()>& flush) {
  // Outputs are used again, and the rare large one must not keep its memory.
  if (output.keys.capacity() > 4 * Children::most_parents) {
    const auto home = output.home;
    (output = SubBeamOutput(layer.record_bytes())).home = home;
  }
  output.states.resize(0);
  output.keys.clear();
  output.made.assign(plan.size(), 0);
  plan_ = plan;
  first_ = first;
  output_ = &output;
  flush_ = &flush;
  full_depth_ = 0;
  children_.resize(plan.size());
  begun_.assign(plan.size(), 0);
  return descend(0, layer.from(first), count, std::nullopt);
}

bool SubBeam::descend(std::size_t depth, const kernels::BeamLayer& states, std::size_t count,
                      std::optional<Layer> owner) {
  const auto& [step, cut, width] = plan_[depth];
  Layer& reached = output_->states;
  Children& children = children_[depth];
  children.trim();
  children.find(kernels_, step, cut, states, count);
  children.resize(std::min(children.size(), width - output_->made[depth]));
  const std::size_t found = children.size();
  output_->made[depth] += found;
  if (output_->made[depth] == width) full_depth_ = std::max(full_depth_, depth);
  const auto release = [&] {
    if (owner) spare_layers_.push_back(*std::exchange(owner, std::nullopt));
  };

  if (depth + 1 == plan_.size()) {
    const std::size_t at = output_->size();
    output_->keys.insert(output_->keys.end(), children.keys().begin(), children.keys().end());
    const auto& home = output_->home;
    if (home && home->at + at + found > home->end) return (*flush_)();
    if (!home) reached.resize(at + found);
    if (found > 0)
      children.grow(kernels_, step, states, 0, found,
                    home ? home->layer->from(home->at + at) : reached.from(at));
    trace_back();
    if (output_->size() > Children::most_parents && !(*flush_)()) return false;
  } else {
    const std::size_t parts = chunks_of(found, Children::most_parents);
    for (std::size_t part = 0; part < parts && depth >= full_depth_; ++part) {
      const std::size_t first = begun_[depth] = found * part / parts;
      const std::size_t size = found * (part + 1) / parts - first;
      if (spare_layers_.empty())
        spare_layers_.emplace_back(reached.record_bytes()).clear(Children::most_parents);
      Layer next = std::move(spare_layers_.back());
      spare_layers_.pop_back();
      const kernels::BeamLayer grown = next.from(0);
      children.grow(kernels_, step, states, first, size, grown);
      // So a sub-beam that never splits uses the same two layers in turn.
      if (part + 1 == parts) release();
      if (!descend(depth + 1, grown, size, std::move(next))) return false;
    }
  }
  release();
  return true;
}

// Follows the newest states back through the children of each depth.
void SubBeam::trace_back() {
  const std::size_t steps = plan_.size();
  const std::size_t count = children_.back().size();
  const std::size_t held = output_->size();
  const std::size_t at = held - count;
  if (output_->parents.size() < held) output_->parents.resize(held);
  if (output_->codes.size() < held * steps) output_->codes.resize(held * steps);
  std::uint32_t* places = output_->parents.data() + at;
  std::iota(places, places + count, 0);
  for (std::size_t depth = steps; depth-- > 0 && count > 0;) {
    const std::uint32_t* moves = children_[depth].moves().data() + begun_[depth];
    Code* codes = output_->codes.data() + at * steps + depth;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint32_t move = moves[places[i]];
      codes[i * steps] = Children::code_of(move);
      places[i] = Children::parent_of(move);
    }
  }
  for (std::uint32_t& place : std::span(places, count)) place += static_cast<std::uint32_t>(first_);
}

}  // namespace e2lab
