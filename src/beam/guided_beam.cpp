#include "src/beam/guided_beam.hpp"

#include <algorithm>
#include <ranges>

#include "src/util/parallel.hpp"

namespace e2lab {

GuidedBeam::GuidedBeam(const Puzzle& puzzle, Board start, std::vector<int> order,
                       const BeamOptions& options, const kernels::Kernels& kernels, Random random)
    : start_(std::move(start)),
      order_(std::move(order)),
      steps_(puzzle, start_, order_, options, random),
      current_(steps_.root()),
      next_(current_.record_bytes()),
      layer_step_(kernels, current_.record_bytes()),
      stretch_(kernels, current_.record_bytes()) {}

void GuidedBeam::transfer(const Transfer& move) {
  move(&depth_, sizeof depth_);
  current_.transfer(move);
  layer_step_.transfer(move);
  history_.transfer(move);
}

Board GuidedBeam::board(std::size_t index) const {
  Board filled = start_;
  const auto path = history_.path(index);
  for (int depth = 0; depth < depth_; ++depth) filled[order_[depth]] = path[depth];
  return filled;
}

std::vector<std::size_t> GuidedBeam::best_by_key(std::size_t count) const {
  const auto better = [&](std::size_t a, std::size_t b) {
    return std::pair(key(a), b) > std::pair(key(b), a);
  };
  // A heap, with the worst of the best on top.
  std::vector<std::size_t> best;
  for (std::size_t state = 0; state < size() && count > 0; ++state) {
    if (best.size() == count) {
      if (!better(state, best.front())) continue;
      std::ranges::pop_heap(best, better);
      best.pop_back();
    }
    best.push_back(state);
    std::ranges::push_heap(best, better);
  }
  std::ranges::sort_heap(best, better);
  return best;
}

void GuidedBeam::advance(std::size_t width) {
  layer_step_.advance(steps_.prepare(depth_), current_, width, next_);
  history_.add(layer_step_.origins());
  history_.prune();
  std::swap(current_, next_);
  ++depth_;
}

bool GuidedBeam::advance(std::span<const std::size_t> widths, const Stop& stop) {
  layer_step_.trim();
  // Neither of these two divides well among threads, so they run side by side.
  for_each_chunk(2, [&](std::size_t part) {
    part == 0 ? stretch_.plan(steps_, depth_, current_, widths) : history_.prune();
  });
  std::optional<Origins> origins = stretch_.run(current_, next_, stop);
  if (!origins) return false;
  if (origins->size == 0) {
    for (const std::size_t width : widths) advance(std::min(width, widths.back()));
    return true;
  }
  history_.add(*std::move(origins));
  std::swap(current_, next_);
  depth_ += static_cast<int>(widths.size());
  return true;
}

}  // namespace e2lab
