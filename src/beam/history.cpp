#include "src/beam/history.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

namespace e2lab {
namespace {

/// Drops the parents that no child points at. Returns whether there were any.
bool drop_childless(Origins& parents, Origins& children) {
  std::vector<std::uint32_t> places(parents.size);
  std::uint32_t* links = children.parents.data();
  for (std::size_t i = 0; i < children.size; ++i) places[links[i]] = 1;
  std::vector<std::uint32_t> living(parents.size + 1);
  std::uint32_t count = 0;
  for (std::uint32_t i = 0; i < places.size(); ++i) {
    living[count] = i;
    count += std::exchange(places[i], count);
  }
  if (count == parents.size) return false;
  for (std::size_t i = 0; i < children.size; ++i) links[i] = places[links[i]];

  Origins kept(parents.steps, count);
  kept.size = count;
  const std::size_t steps = parents.steps;
  for (std::size_t i = 0; i < count; ++i) {
    kept.parents[i] = parents.parents[living[i]];
    if (steps == 1) {
      kept.codes[i] = parents.codes[living[i]];
    } else {
      std::copy_n(&parents.codes[living[i] * steps], steps, &kept.codes[i * steps]);
    }
  }
  parents = std::move(kept);
  return true;
}

}  // namespace

void BeamHistory::add(Origins origins) {
  steps_unpruned_ += origins.steps;
  placements_unpruned_ += origins.size * origins.steps;
  origins_.push_back(std::move(origins));
}

void BeamHistory::prune() {
  if (steps_unpruned_ < 6 || placements_unpruned_ < 100'000) return;
  steps_unpruned_ = 0;
  placements_unpruned_ = 0;
  for (std::size_t i = origins_.size() - 1; i > 0; --i)
    drop_childless(origins_[i - 1], origins_[i]);
}

std::vector<Code> BeamHistory::path(std::size_t state) const {
  std::vector<Code> codes;
  for (std::size_t i = origins_.size(); i-- > 0;) {
    const Origins& origins = origins_[i];
    for (int step = origins.steps - 1; step >= 0; --step)
      codes.push_back(origins.codes[state * origins.steps + step]);
    state = origins.parents[state];
  }
  std::ranges::reverse(codes);
  return codes;
}

void BeamHistory::transfer(const Transfer& move) {
  std::size_t count = origins_.size();
  move(&count, sizeof count);
  for (std::size_t i = 0; i < count; ++i) {
    const bool known = i < origins_.size();
    int steps = known ? origins_[i].steps : 0;
    std::size_t size = known ? origins_[i].size : 0;
    move(&steps, sizeof steps);
    move(&size, sizeof size);
    if (!known) origins_.emplace_back(steps, size).size = size;
    move(origins_[i].parents.data(), size * sizeof(std::uint32_t));
    move(origins_[i].codes.data(), size * steps * sizeof(Code));
  }
}

std::size_t BeamHistory::placements() const {
  std::size_t total = 0;
  for (const Origins& origins : origins_) total += origins.size * origins.steps;
  return total;
}

}  // namespace e2lab
