#include "src/beam/guided_beam.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "src/beam/select.hpp"
#include "src/util/parallel.hpp"

namespace e2lab {
namespace {

constexpr std::size_t chunk_size = 1024;
constexpr std::size_t sample_chunk = 256;
constexpr std::int32_t lowest_key = -(1 << 30);
constexpr kernels::BeamCut no_cut = {lowest_key, lowest_key, lowest_key};

/// Two layers, their children with room to spare, and two checkpoints before one is thinned.
std::size_t with_overheads(std::size_t state_bytes) {
  return 2 * state_bytes + 3 * sizeof(kernels::BeamChild) + 3 * sizeof(BeamHistory::Stretch);
}

}  // namespace

GuidedBeam::GuidedBeam(const Puzzle& puzzle, Board start, std::vector<int> order, Guidance guidance,
                       const kernels::Kernels& kernels, Random random)
    : start_(std::move(start)),
      order_(std::move(order)),
      steps_(puzzle, start_, order_, guidance),
      kernels_(kernels),
      random_(random),
      current_{Buffer<std::uint8_t>(steps_.state_bytes()), 1} {
  steps_.write_root(current_.bytes.data());
}

std::size_t GuidedBeam::bytes_a_state(const Puzzle& puzzle) {
  const Grid grid = puzzle.grid;
  const std::size_t parts = sizeof(kernels::BeamState) + std::max(32, grid.cells() / 8) +
                            2 * (puzzle.colours() + 1) + std::min(grid.width, grid.height) + 1;
  return with_overheads(32 * chunks_of(parts, 32));
}

std::size_t GuidedBeam::widest(std::size_t memory) const {
  return std::max<std::size_t>(1, memory / with_overheads(steps_.state_bytes()));
}

const std::uint8_t* GuidedBeam::bytes_of(std::size_t index) const {
  return current_.bytes.data() + index * steps_.state_bytes();
}

const kernels::BeamState& GuidedBeam::state(std::size_t index) const {
  return *reinterpret_cast<const kernels::BeamState*>(bytes_of(index));
}

Board GuidedBeam::board(std::size_t index) const {
  Board filled = start_;
  const auto path = history_.path(state(index), depth_);
  for (int depth = 0; depth < depth_; ++depth) filled[order_[depth]] = path[depth];
  return filled;
}

std::vector<std::size_t> GuidedBeam::best_by_key(std::size_t count) const {
  std::vector<std::size_t> best(std::min(count, size_));
  std::vector<std::uint32_t> all(size_);
  std::iota(all.begin(), all.end(), 0U);
  std::ranges::partial_sort_copy(all, best, [&](std::size_t a, std::size_t b) {
    return std::pair(state(a).key, b) > std::pair(state(b).key, a);
  });
  return best;
}

std::size_t GuidedBeam::fewest_breaks() const {
  std::size_t best = 0;
  for (std::size_t i = 1; i < size_; ++i) best = state(i).breaks < state(best).breaks ? i : best;
  return best;
}

void GuidedBeam::expand(const kernels::BeamStep& step, const kernels::BeamCut& cut,
                        const std::uint8_t* states, std::size_t count, Children& children) const {
  // One state can list every candidate twice after the room has run out.
  constexpr int room = 1024;
  constexpr int most = room + 8 * kernels::max_cells + kernels::list_slack;
  std::array<std::uint32_t, most> entries;
  std::array<kernels::BeamChild, most> passed;
  children.clear();
  for (int first = 0, end = static_cast<int>(count); first < end;) {
    const int listed = kernels_.beam_list(step, cut, states, first, end, room, entries.data());
    const int kept =
        kernels_.beam_rate(step, cut.key, states, entries.data(), listed, passed.data());
    children.insert(children.end(), passed.begin(), passed.begin() + kept);
  }
}

// Tries every placement on a few states of the layer, with breaks free of charge, and returns the
// largest rise of a key. A parent whose key is further than that below the cut has no hope.
std::int32_t GuidedBeam::best_gain(const kernels::BeamStep& step) const {
  kernels::BeamStep free_breaks = step;
  free_breaks.break_cost = 0;
  std::int32_t best = lowest_key;
  Children children;
  for (std::size_t i = 0, seen = 0; i < 8 && seen < 400; ++i, seen += children.size()) {
    const std::size_t index = size_ * i / 8;
    expand(free_breaks, no_cut, bytes_of(index), 1, children);
    for (const auto& child : children) best = std::max(best, child.key - state(index).key);
  }
  return best;
}

std::vector<std::int32_t> GuidedBeam::draw_sample() {
  const std::size_t count = std::min(size_, std::clamp<std::size_t>(size_ / 32, 192, 4096));
  const std::size_t bytes = steps_.state_bytes();
  sample_.resize(count * bytes);
  std::vector<std::int32_t> keys(count);
  for_each_chunk(chunks_of(count, sample_chunk), [&](std::size_t chunk) {
    for (std::size_t i = chunk * sample_chunk; i < std::min(count, (chunk + 1) * sample_chunk);
         ++i) {
      std::memcpy(&sample_[i * bytes], bytes_of(i * size_ / count), bytes);
      keys[i] = state(i * size_ / count).key;
    }
  });
  return keys;
}

std::size_t GuidedBeam::expand_in_chunks(const kernels::BeamStep& step, const kernels::BeamCut& cut,
                                         const std::uint8_t* states, std::size_t count,
                                         std::size_t chunk_states,
                                         std::vector<Children>& chunks) const {
  chunks.resize(chunks_of(count, chunk_states));
  for_each_chunk(chunks.size(), [&](std::size_t chunk) {
    const std::size_t first = chunk * chunk_states;
    expand(step, cut, states + first * steps_.state_bytes(), std::min(chunk_states, count - first),
           chunks[chunk]);
  });
  std::size_t total = 0;
  for (const Children& chunk : chunks) total += chunk.size();
  return total;
}

// Finds the cut that about `wanted` children reach, by expanding a sample of the layer.
kernels::BeamCut GuidedBeam::estimate_cut(const kernels::BeamStep& step, double wanted) {
  std::vector<std::int32_t> keys = draw_sample();
  const std::size_t count = keys.size();
  const auto middle = keys.begin() + std::ssize(keys) / 2;
  std::nth_element(keys.begin(), middle, keys.end());
  const std::int32_t worst = std::ranges::min(keys);

  // A parent lists the candidates that break a seam only if one of them could reach the cut:
  //   parent's key + gain - break cost >= cut.
  // Hardly any placement gains as much as `best_gain`, so the test takes `margin` off the gain.
  // That loses a few children, and saves rating many that would fail.
  constexpr std::int32_t margin = key_unit * 7 / 10;
  const std::int32_t gain = best_gain(step);
  const auto cut_at = [&](std::int32_t key) {
    return kernels::BeamCut{key, key - gain + margin + step.break_cost,
                            key - gain + margin + 2 * step.break_cost};
  };
  const auto rank =
      static_cast<std::size_t>(wanted * static_cast<double>(count) / static_cast<double>(size_));
  for (std::int32_t guess = *middle + gain + cut_above_median_ - key_unit / 2;; guess -= key_unit) {
    const bool lists_all = cut_at(guess).two_breaks <= worst;
    const kernels::BeamCut cut = lists_all ? no_cut : cut_at(guess);
    if (expand_in_chunks(step, cut, sample_.data(), count, sample_chunk, sample_children_) > rank) {
      const std::int32_t last = key_at_rank(sample_children_, rank + 1).key;
      cut_above_median_ = last - *middle - gain;
      return cut_at(last);
    }
    if (lists_all) return no_cut;
  }
}

void GuidedBeam::grow(const kernels::BeamStep& step, std::size_t width) {
  keep_best(children_, width);
  std::vector<std::size_t> first(children_.size() + 1);
  for (std::size_t i = 0; i < children_.size(); ++i) first[i + 1] = first[i] + children_[i].size();
  const std::size_t bytes = steps_.state_bytes();
  if (next_.room < first.back()) {
    next_ = {};
    const std::size_t room = width + width / 8;  // a paced beam's width wavers
    next_ = {Buffer<std::uint8_t>(room * bytes), room};
  }
  for_each_chunk(children_.size(), [&](std::size_t chunk) {
    Children& children = children_[chunk];
    kernels_.beam_grow(step, bytes_of(chunk * chunk_size), children.data(),
                       static_cast<int>(children.size()),
                       next_.bytes.data() + first[chunk] * bytes);
    // Each chunk is rich at some step; kept at their peaks, the lists would outgrow the layers.
    if (children.capacity() > 3 * chunk_size) children = Children();
  });
  std::swap(current_, next_);
  size_ = first.back();
}

void GuidedBeam::advance(std::size_t width) {
  const kernels::BeamStep& step = steps_.prepare(depth_, random_);
  // Aim a little high; and if the sample misled badly all the same, aim higher.
  for (double wanted = static_cast<double>(width) * 1.1;; wanted *= 2) {
    const kernels::BeamCut cut = estimate_cut(step, wanted);
    const std::size_t found =
        expand_in_chunks(step, cut, bytes_of(0), size_, chunk_size, children_);
    if (found > width * 3 / 4 || cut.key == lowest_key) break;
  }
  grow(step, width);
  if (++depth_ % kernels::trail_length == 0) {
    history_.checkpoint(current_.bytes.data(), size_, steps_.state_bytes());
  }
}

}  // namespace e2lab
