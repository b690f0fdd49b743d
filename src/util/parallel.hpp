#pragma once

#include <cstddef>
#include <functional>

namespace e2lab {

using ChunkWork = std::function<void(std::size_t)>;

/// Calls `work` with that many threads at the disposal of its parallel parts, or with as many as
/// the system will start. `work` is told how many it has.
void with_threads(int threads, const std::function<void(int)>& work);

/// Calls `work` for each chunk in [0, count), on any idle threads. While it waits, the caller takes
/// up no other job, which would make this one overrun its budget.
void for_each_chunk(std::size_t count, const ChunkWork& work);

/// Likewise takes each chunk through three stages, of which `place` runs in the chunks' order. A
/// chunk tends to stay on one thread, so `use` finds in its cache what `make` read.
void pipe_chunks(std::size_t count, const ChunkWork& make, const ChunkWork& place,
                 const ChunkWork& use);

/// The processor time of this thread, and of the others while they did chunks for it.
double cpu_seconds_here();

constexpr std::size_t chunks_of(std::size_t items, std::size_t chunk_size) {
  return (items + chunk_size - 1) / chunk_size;
}

}  // namespace e2lab
