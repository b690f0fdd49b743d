#include "src/util/parallel.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <atomic>
#include <ctime>
#include <list>
#include <system_error>
#include <thread>

namespace e2lab {
namespace {

/// A thread that serves an arena for as long as it exists. It waits for a task that never runs,
/// and a thread that waits in an arena does that arena's work.
class Helper {
 public:
  explicit Helper(tbb::task_arena& arena)
      : never_run_(group_.defer([] {})), thread_([this, &arena] {
          try {
            arena.execute([this] { group_.wait(); });
          } catch (const std::bad_alloc&) {
            return;  // the others do its share
          }
        }) {}
  ~Helper() {
    never_run_ = {};
    thread_.join();
  }

 private:
  tbb::task_group group_;
  tbb::task_handle never_run_;
  std::thread thread_;
};

thread_local std::atomic<double> borrowed_seconds = 0;

/// Charges the thread that makes it with the time that other threads spend on its work.
class CpuAccount {
 public:
  template <class Work>
  void charge(const Work& work) const {
    if (owner_ == &borrowed_seconds) return work();
    const double before = cpu_seconds_here();
    work();
    *owner_ += cpu_seconds_here() - before;
  }

 private:
  std::atomic<double>* owner_ = &borrowed_seconds;
};

}  // namespace

double cpu_seconds_here() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec) +
         borrowed_seconds;
}

void with_threads(int threads, const std::function<void(int)>& work) {
  // oneTBB aborts if one of its own workers cannot start. So every slot is kept for ours.
  tbb::task_arena arena(threads, threads);
  arena.execute([&] {
    std::list<Helper> helpers;
    try {
      while (std::ssize(helpers) + 1 < threads) helpers.emplace_back(arena);
    } catch (const std::system_error&) {
      // The system allows no more threads.
    }
    work(static_cast<int>(helpers.size()) + 1);
  });
}

void for_each_chunk(std::size_t count, const ChunkWork& work) {
  if (count <= 1 || tbb::this_task_arena::max_concurrency() == 1) {
    for (std::size_t chunk = 0; chunk < count; ++chunk) work(chunk);
    return;
  }
  using Range = tbb::blocked_range<std::size_t>;
  const CpuAccount account;
  const auto work_on = [&](const Range& range) {
    account.charge([&] {
      for (std::size_t chunk = range.begin(); chunk < range.end(); ++chunk) work(chunk);
    });
  };
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(Range(0, count), work_on); });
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
  const auto stage = [](Mode mode, const auto& work) {
    return tbb::make_filter<std::size_t, std::size_t>(mode, [&work](std::size_t chunk) {
      work(chunk);
      return chunk;
    });
  };
  const CpuAccount account;
  const auto charged = [&](const ChunkWork& work) {
    return [&](std::size_t chunk) { account.charge([&] { work(chunk); }); };
  };
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_pipeline(4 * threads,
                           tbb::make_filter<void, std::size_t>(Mode::serial_in_order, number) &
                               stage(Mode::parallel, charged(make)) &
                               stage(Mode::serial_in_order, place) &
                               tbb::make_filter<std::size_t, void>(Mode::parallel, charged(use)));
  });
}

}  // namespace e2lab
