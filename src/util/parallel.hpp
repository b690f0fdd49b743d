#pragma once

#include <cstddef>
#include <functional>

namespace e2lab {

/// Calls `work` for each chunk in [0, count), on any idle threads. While it waits, the caller takes
/// up no other job, which would make this one overrun its budget.
void for_each_chunk(std::size_t count, const std::function<void(std::size_t)>& work);

constexpr std::size_t chunks_of(std::size_t items, std::size_t chunk_size) {
  return (items + chunk_size - 1) / chunk_size;
}

}  // namespace e2lab
