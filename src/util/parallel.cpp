#include "src/util/parallel.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

namespace e2lab {

void for_each_chunk(std::size_t count, const ChunkWork& work) {
  if (count <= 1 || tbb::this_task_arena::max_concurrency() == 1) {
    for (std::size_t chunk = 0; chunk < count; ++chunk) work(chunk);
    return;
  }
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, count, work); });
}

void pipe_chunks(std::size_t count, const ChunkWork& make, const ChunkWork& place,
                 const ChunkWork& use) {
  const auto threads =
      static_cast<std::size_t>(count <= 1 ? 1 : tbb::this_task_arena::max_concurrency());
  if (threads == 1) {
    for (std::size_t chunk = 0; chunk < count; ++chunk) {
      make(chunk);
      place(chunk);
      use(chunk);
    }
    return;
  }
  using Mode = tbb::filter_mode;
  std::size_t next = 0;
  const auto number = [&](tbb::flow_control& flow) {
    if (next >= count) flow.stop();
    return next++;
  };
  const auto stage = [](Mode mode, const ChunkWork& work) {
    return tbb::make_filter<std::size_t, std::size_t>(mode, [&work](std::size_t chunk) {
      work(chunk);
      return chunk;
    });
  };
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_pipeline(4 * threads,
                           tbb::make_filter<void, std::size_t>(Mode::serial_in_order, number) &
                               stage(Mode::parallel, make) & stage(Mode::serial_in_order, place) &
                               tbb::make_filter<std::size_t, void>(Mode::parallel, use));
  });
}

}  // namespace e2lab
