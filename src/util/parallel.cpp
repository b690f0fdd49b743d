#include "src/util/parallel.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

namespace e2lab {

void for_each_chunk(std::size_t count, const std::function<void(std::size_t)>& work) {
  if (count <= 1 || tbb::this_task_arena::max_concurrency() == 1) {
    for (std::size_t chunk = 0; chunk < count; ++chunk) work(chunk);
    return;
  }
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, count, work); });
}

}  // namespace e2lab
