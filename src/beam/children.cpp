#include "src/beam/children.hpp"

#include <algorithm>

#include "src/util/error.hpp"

namespace e2lab {
namespace {

static_assert(Children::most_parents <= 1U << (32 - kernels::child_parent_shift));
static_assert(4 * kernels::max_cells << kernels::child_code_shift <=
              1 << kernels::child_parent_shift);
static_assert(4 * 256 << kernels::child_code_shift <= 1 << kernels::entry_colours_shift);

constexpr auto all_parents = [] {
  std::array<std::uint32_t, Children::most_parents> parents{};
  for (std::uint32_t i = 0; i < parents.size(); ++i) parents[i] = i << kernels::child_parent_shift;
  return parents;
}();

/// The states from `first` on.
kernels::BeamLayer after(kernels::BeamLayer layer, std::size_t first, std::size_t record_bytes) {
  for (std::int32_t*& keys : layer.keys) keys += first;
  layer.facing += first;
  layer.records += first * record_bytes;
  return layer;
}

}  // namespace

void Children::reserve(std::size_t room) {
  if (room <= room_) return;
  room += room / 4;
  Buffer<std::int32_t> keys(room);
  Buffer<std::uint32_t> moves(room);
  std::copy_n(keys_.data(), size_, keys.data());
  std::copy_n(moves_.data(), size_, moves.data());
  keys_ = std::move(keys);
  moves_ = std::move(moves);
  room_ = room;
}

void Children::resize(std::size_t size) {
  reserve(size);
  size_ = size;
}

void Children::trim() {
  if (room_ > 4 * most_parents) *this = {};
}

void Children::find(const kernels::Kernels& kernels, const Step& step, const Cut& cut,
                    const kernels::BeamLayer& layer, std::size_t count) {
  invariant(count <= most_parents, "a child can name its parent");
  // A few at a time, so that their parents' records are still in the cache to be rated.
  constexpr int batch = 256;
  std::array<std::uint32_t, most_parents> parents;
  std::array<std::int32_t, most_parents> parent_keys;
  size_ = 0;
  const auto& passes = step.lists->passes();
  for (std::size_t index = 0; index < passes.size(); ++index) {
    const kernels::BeamPass& pass = passes[index];
    const std::int32_t least =
        cut.key == lowest_key ? lowest_key : std::max(lowest_key, cut.key - cut.reach[index]);
    const std::uint32_t* end =
        parents.data() + kernels.keep_at_least(layer.keys[cut.with_matches ? pass.matched : 0],
                                               all_parents.data(), static_cast<int>(count), least,
                                               parent_keys.data(), parents.data());
    for (const std::uint32_t* next = parents.data(); next < end;) {
      reserve(size_ + batch + step.lists->placements() + kernels::list_slack);
      std::uint32_t* moves = &moves_[size_];
      std::int32_t* keys = &keys_[size_];
      const int listed = kernels.beam_list(step.tables, pass, layer, next, end, batch, moves);
      kernels.beam_rate(step.tables, pass, layer, moves, listed, keys);
      size_ += kernels.keep_at_least(keys, moves, listed, cut.key, keys, moves);
    }
  }
}

void Children::probe(const kernels::Kernels& kernels, const Step& step,
                     const kernels::BeamPass& pass, const kernels::BeamLayer& layer,
                     std::size_t count, int wanted) {
  size_ = 0;
  reserve(wanted + step.lists->placements() + kernels::list_slack);
  const std::uint32_t* next = all_parents.data();
  size_ = kernels.beam_list(step.tables, pass, layer, next, next + std::min(count, most_parents),
                            wanted, moves_.data());
  kernels::BeamStep free_breaks = step.tables;
  free_breaks.break_cost = 0;
  kernels.beam_rate(free_breaks, pass, layer, moves_.data(), static_cast<int>(size_), keys_.data());
}

void Children::grow(const kernels::Kernels& kernels, const Step& step,
                    const kernels::BeamLayer& layer, std::size_t first, std::size_t count,
                    const kernels::BeamLayer& grown) const {
  // A few at a time, so that their records are still in the cache for the chain.
  constexpr std::size_t batch = 64;
  const kernels::RecordLayout& layout = step.tables.layout;
  std::array<std::int32_t, batch> worths;
  for (std::size_t done = 0; done < count; done += batch) {
    const auto size = static_cast<int>(std::min(batch, count - done));
    const kernels::BeamLayer some = after(grown, done, layout.bytes);
    kernels.beam_grow(step.tables, layer, &moves_[first + done], &keys_[first + done], size, some);
    kernels.beam_chain(step.chain->chain, layout, some.records, size, worths.data());
    kernels.beam_add_worths(layout, worths.data(), size, some);
  }
}

}  // namespace e2lab
