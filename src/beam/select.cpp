#include "src/beam/children.hpp"

#include <atomic>

#include "src/util/parallel.hpp"

namespace e2lab {
namespace {

std::size_t count_at_least(const kernels::Kernels& kernels, std::span<const Children> chunks,
                           std::int32_t least) {
  constexpr std::size_t group = 64;
  if (chunks.size() > group) {
    std::atomic<std::size_t> total = 0;
    for_each_chunk(chunks_of(chunks.size(), group), [&](std::size_t part) {
      const auto rest = chunks.subspan(part * group);
      total += count_at_least(kernels, rest.first(std::min(group, rest.size())), least);
    });
    return total;
  }
  std::size_t total = 0;
  for (const Children& chunk : chunks)
    total += kernels.count_at_least(chunk.keys().data(), static_cast<int>(chunk.size()), least);
  return total;
}

/// Drops the last children that have this key, up to `excess` of them, and counts that down.
void drop_last_ties(Children& chunk, std::int32_t key, std::size_t& excess) {
  const auto keys = chunk.keys();
  const auto moves = chunk.moves();
  std::size_t kept = keys.size();
  while (kept > 0 && excess > 0) {
    if (keys[--kept] == key) --excess;
  }
  for (std::size_t i = kept; i < keys.size(); ++i) {
    if (keys[i] == key) continue;
    keys[kept] = keys[i];
    moves[kept++] = moves[i];
  }
  chunk.resize(kept);
}

}  // namespace

std::int32_t key_at_rank(const kernels::Kernels& kernels, std::span<const Children> chunks,
                         std::size_t rank, std::int32_t near) {
  for (std::size_t i = 0; near == lowest_key; ++i) {
    if (chunks[i].size() > 0) near = chunks[i].keys().front();
  }
  const auto reached = [&](std::int32_t key) {
    return count_at_least(kernels, chunks, key) >= rank;
  };
  // Enough keys reach `low`, and too few reach `low + span`.
  std::int32_t low = near;
  std::int32_t span = key_unit / 8;
  if (reached(low)) {
    for (; reached(low + span); span *= 2) low += span;
  } else {
    for (low -= span; !reached(low); low -= span) span *= 2;
  }
  while ((span /= 2) > 0) {
    if (reached(low + span)) low += span;
  }
  return low;
}

std::int32_t keep_best(const kernels::Kernels& kernels, std::span<Children> chunks,
                       std::size_t width, std::int32_t near) {
  const auto total = [&] {
    std::size_t sum = 0;
    for (const Children& chunk : chunks) sum += chunk.size();
    return sum;
  };
  if (total() <= width) return near;
  const std::int32_t last = key_at_rank(kernels, chunks, width, near);
  for_each_chunk(chunks.size(), [&](std::size_t i) {
    std::int32_t* keys = chunks[i].keys().data();
    std::uint32_t* moves = chunks[i].moves().data();
    chunks[i].resize(
        kernels.keep_at_least(keys, moves, static_cast<int>(chunks[i].size()), last, keys, moves));
  });
  for (std::size_t excess = total() - width, i = chunks.size(); excess > 0;)
    drop_last_ties(chunks[--i], last, excess);
  return last;
}

}  // namespace e2lab
