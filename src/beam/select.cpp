#include "src/beam/select.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <limits>

#include "src/util/parallel.hpp"

namespace e2lab {
namespace {

using Chunks = std::span<std::vector<kernels::BeamChild>>;
constexpr std::uint32_t bins = 1024;

/// Counts each key from `low` on. The first bin takes all lower keys, and the last all higher.
std::array<std::uint32_t, bins + 2> histogram(Chunks chunks, std::int32_t low) {
  constexpr std::size_t group = 16;
  std::vector<std::array<std::uint32_t, bins + 2>> parts(chunks_of(chunks.size(), group));
  for_each_chunk(parts.size(), [&](std::size_t part) {
    for (std::size_t i = part * group; i < std::min(chunks.size(), (part + 1) * group); ++i) {
      for (const auto& child : chunks[i]) {
        ++parts[part][std::clamp<std::int32_t>(child.key - low + 1, 0, bins + 1)];
      }
    }
  });
  for (std::size_t part = 1; part < parts.size(); ++part) {
    std::ranges::transform(parts[0], parts[part], parts[0].begin(), std::plus{});
  }
  return parts[0];
}

}  // namespace

RankedKey key_at_rank(Chunks chunks, std::size_t rank) {
  // The key is nearly always within one histogram of the lowest in a few chunks.
  std::int32_t low = std::numeric_limits<std::int32_t>::max();
  for (std::size_t i = 0, seen = 0; i < chunks.size() && seen < 2048; seen += chunks[i++].size()) {
    for (const auto& child : chunks[i]) low = std::min(low, child.key);
  }
  for (;;) {
    const auto counts = histogram(chunks, low);
    int bin = bins + 1;
    std::size_t above = 0;
    for (; above + counts[bin] < rank; --bin) above += counts[bin];
    low += bin == 0 ? -static_cast<int>(bins) : bin - 1;
    if (bin != 0 && bin != bins + 1) return {low, above};
  }
}

void keep_best(Chunks chunks, std::size_t width) {
  std::size_t total = 0;
  for (const auto& chunk : chunks) total += chunk.size();
  if (total <= width) return;
  const RankedKey last = key_at_rank(chunks, width);
  const std::int32_t low = last.key;

  std::vector<std::size_t> ties(chunks.size());
  for_each_chunk(chunks.size(), [&](std::size_t i) {
    auto& chunk = chunks[i];
    std::size_t kept = 0;
    std::size_t tied = 0;
    for (const auto child : chunk) {
      chunk[kept] = child;
      kept += child.key >= low ? 1 : 0;
      tied += child.key == low ? 1 : 0;
    }
    chunk.resize(kept);
    ties[i] = tied;
  });
  std::vector<std::size_t> allowed(chunks.size());
  for (std::size_t i = 0, room = width - last.above; i < chunks.size(); room -= allowed[i++]) {
    allowed[i] = std::min(ties[i], room);
  }
  for_each_chunk(chunks.size(), [&](std::size_t i) {
    if (allowed[i] == ties[i]) return;
    std::size_t seen = 0;
    std::erase_if(chunks[i],
                  [&](const auto& child) { return child.key == low && ++seen > allowed[i]; });
  });
}

}  // namespace e2lab
